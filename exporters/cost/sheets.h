// A Cost in words and cells, for the table and the page alike. Text is raw bytes.

#ifndef GPUKIT_EXPORTERS_COST_SHEETS_H_
#define GPUKIT_EXPORTERS_COST_SHEETS_H_

#include <string>
#include <vector>

#include "exporters/cli/grid.h"
#include "policy/cost.h"

namespace gpukit {

struct Sheet {
  std::string title;
  std::vector<Grid::Column> columns;
  std::vector<std::vector<Grid::Cell>> rows;  // An empty cell is unknown.
};

// Empty sheets have no rows.
Sheet GpuSheet(const Cost& cost);
Sheet ProgramSheet(const Cost& cost);
Sheet UserSheet(const Cost& cost);
Sheet JobSheet(const Cost& cost);
Sheet EventSheet(const Cost& cost);

// "node1, from ... to ...".
std::string Heading(const Cost& cost);

// "at least 3.2 kWh". Empty if unknown.
std::string TotalEnergy(const Cost& cost);

// Sentences that qualify the figures.
std::vector<std::string> Notes(const Cost& cost);

// "GPU 0", with its host if there are several.
std::string GpuLabel(const Cost& cost, const GpuCost& gpu);

// "1.25", with more decimals for a short recording.
std::string Hours(const Cost& cost, double seconds);

// "2.41 s", "5m 03s", "2d 4h".
std::string HumanDuration(double seconds);

// The usual sentence under sheets in which a figure is marked as partial; empty if none is.
std::string PartialNote(const std::vector<Sheet>& sheets);

}  // namespace gpukit

#endif  // GPUKIT_EXPORTERS_COST_SHEETS_H_
