// What the agent uses of libpcp_pmda.so.3, as in pmapi.h and pmda.h of PCP 6.0.3, for
// little-endian machines. //tests/monitor/pcp:abi_test compares it with those headers.

#ifndef GPUKIT_EXPORTERS_PCP_ABI_H_
#define GPUKIT_EXPORTERS_PCP_ABI_H_

#include <cstdint>

namespace gpukit::pcp::abi {

inline constexpr int kPmdaInterface7 = 7;
inline constexpr unsigned kPmIndomNull = 0xffffffff;

inline constexpr int kPmTypeU32 = 1;
inline constexpr int kPmTypeU64 = 3;
inline constexpr int kPmTypeDouble = 5;
inline constexpr int kPmTypeString = 6;

inline constexpr int kPmSemCounter = 1;
inline constexpr int kPmSemInstant = 3;
inline constexpr int kPmSemDiscrete = 4;

inline constexpr unsigned kPmTimeNsec = 0;
inline constexpr unsigned kPmTimeSec = 3;
inline constexpr unsigned kPmTimeMin = 4;

inline constexpr int kPmTextOneline = 1;
inline constexpr int kPmTextPmid = 4;
inline constexpr int kPmLabelInstances = 1 << 5;

inline constexpr int kPmErrText = -12349;
inline constexpr int kPmErrAgain = -12389;

inline constexpr int kPmdaFetchNovalues = 0;
inline constexpr int kPmdaFetchStatic = 1;

// PMDA_PMID: an identifier without its domain, which takes the bits from 22 up.
constexpr unsigned Pmid(unsigned cluster, unsigned item) { return cluster << 10 | item; }
inline constexpr unsigned kBelowDomain = (1U << 22) - 1;

struct pmUnits {
  unsigned pad : 8;
  int scaleCount : 4;
  unsigned scaleTime : 4;
  unsigned scaleSpace : 4;
  int dimCount : 4;
  int dimTime : 4;
  int dimSpace : 4;
};

struct pmDesc {
  unsigned pmid;
  int type;
  unsigned indom;
  int sem;
  pmUnits units;
};

union pmAtomValue {
  uint32_t ul;
  uint64_t ull;
  double d;
  const char* cp;
};

struct pmdaInstid {
  int i_inst;
  const char* i_name;
};

struct pmdaIndom {
  unsigned it_indom;
  int it_numinst;
  pmdaInstid* it_set;
};

struct pmdaMetric {
  const void* m_user;
  pmDesc m_desc;
};

// Only passed on.
struct pmdaExt;
struct pmInResult;
struct pmLabelSet;
struct pmResult;

using pmdaFetch = int(int, unsigned*, pmResult**, pmdaExt*);
using pmdaInstance = int(unsigned, int, char*, pmInResult**, pmdaExt*);
using pmdaText = int(int, int, const char**, pmdaExt*);
using pmdaLabel = int(int, int, pmLabelSet**, pmdaExt*);
using pmdaFetchCallBack = int (*)(pmdaMetric*, unsigned, pmAtomValue*);
using pmdaLabelCallBack = int (*)(unsigned, unsigned, pmLabelSet**);

// From `ext` on, this is `version.seven`.
struct pmdaInterface {
  int domain;
  struct {
    unsigned pmda_interface : 8;
    unsigned pmapi_version : 8;
    unsigned flags : 16;
  } comm;
  int status;
  pmdaExt* ext;
  void* profile;
  pmdaFetch* fetch;
  void* desc;
  pmdaInstance* instance;
  pmdaText* text;
  void* store;
  void* pmid;
  void* name;
  void* children;
  void* attribute;
  pmdaLabel* label;
};

using pmdaDaemon = void(pmdaInterface*, int, const char*, int, const char*, const char*);
using pmdaOpenLog = void(pmdaInterface*);
using pmdaSetFetchCallBack = void(pmdaInterface*, pmdaFetchCallBack);
using pmdaSetLabelCallBack = void(pmdaInterface*, pmdaLabelCallBack);
using pmdaInit = void(pmdaInterface*, pmdaIndom*, int, pmdaMetric*, int);
using pmdaConnect = void(pmdaInterface*);
using pmdaMain = void(pmdaInterface*);
using pmdaAddLabels = int(pmLabelSet**, const char*, ...);

}  // namespace gpukit::pcp::abi

#endif  // GPUKIT_EXPORTERS_PCP_ABI_H_
