// Compares exporters/pcp/abi.h with PCP's own headers.

#include "exporters/pcp/abi.h"

#include <bit>
#include <cstddef>
#include <string>
#include <type_traits>

#include "gtest/gtest.h"
#include "pcp/pmapi.h"
// pmda.h needs pmapi.h first.
#include "pcp/pmda.h"

namespace {

namespace ours = gpukit::pcp::abi;

#ifndef PMDA_INTERFACE_7

TEST(PcpAbiTest, MatchesHeaders) { GTEST_SKIP() << "PCP's headers could not be downloaded"; }

#else

#define EXPECT_FIELD(type, our_field, their_field)                         \
  EXPECT_EQ(offsetof(ours::type, our_field), offsetof(type, their_field)); \
  EXPECT_EQ(sizeof(decltype(ours::type::our_field)), sizeof(decltype(type{}.their_field)))

// Spells a type, with all structures alike and without const.
template <typename T>
struct Shape {
  static std::string Text() {
    if constexpr (std::is_pointer_v<T>) {
      return Shape<std::remove_const_t<std::remove_pointer_t<T> > >::Text() + "*";
    } else if constexpr (std::is_integral_v<T>) {
      return (std::is_signed_v<T> ? "i" : "u") + std::to_string(sizeof(T));
    } else {
      return std::is_void_v<T> ? "void" : "struct";
    }
  }
};

template <typename Result, typename... Arguments>
struct Shape<Result(Arguments...)> {
  static std::string Text() {
    return Shape<Result>::Text() + "(" + ((Shape<Arguments>::Text() + ",") + ...) + ")";
  }
};

template <typename Result, typename... Arguments>
struct Shape<Result(Arguments..., ...)> {
  static std::string Text() { return Shape<Result(Arguments...)>::Text() + "..."; }
};

#define EXPECT_CALL_SHAPE(name) EXPECT_EQ(Shape<ours::name>::Text(), Shape<decltype(name)>::Text())

TEST(PcpAbiTest, ConstantsMatch) {
  EXPECT_EQ(ours::kPmdaInterface7, PMDA_INTERFACE_7);
  EXPECT_EQ(ours::kPmIndomNull, PM_INDOM_NULL);
  EXPECT_EQ(ours::kPmTypeU32, PM_TYPE_U32);
  EXPECT_EQ(ours::kPmTypeU64, PM_TYPE_U64);
  EXPECT_EQ(ours::kPmTypeDouble, PM_TYPE_DOUBLE);
  EXPECT_EQ(ours::kPmTypeString, PM_TYPE_STRING);
  EXPECT_EQ(ours::kPmSemCounter, PM_SEM_COUNTER);
  EXPECT_EQ(ours::kPmSemInstant, PM_SEM_INSTANT);
  EXPECT_EQ(ours::kPmSemDiscrete, PM_SEM_DISCRETE);
  EXPECT_EQ(ours::kPmTimeNsec, PM_TIME_NSEC);
  EXPECT_EQ(ours::kPmTimeSec, PM_TIME_SEC);
  EXPECT_EQ(ours::kPmTimeMin, PM_TIME_MIN);
  EXPECT_EQ(ours::kPmTextOneline, PM_TEXT_ONELINE);
  EXPECT_EQ(ours::kPmTextPmid, PM_TEXT_PMID);
  EXPECT_EQ(ours::kPmLabelInstances, PM_LABEL_INSTANCES);
  EXPECT_EQ(ours::kPmErrText, PM_ERR_TEXT);
  EXPECT_EQ(ours::kPmErrAgain, PM_ERR_AGAIN);
  EXPECT_EQ(ours::kPmdaFetchNovalues, PMDA_FETCH_NOVALUES);
  EXPECT_EQ(ours::kPmdaFetchStatic, PMDA_FETCH_STATIC);
  EXPECT_EQ(ours::Pmid(19, 27), PMDA_PMID(19, 27));
  EXPECT_EQ(ours::kBelowDomain, PMDA_PMID(-1, -1));
}

TEST(PcpAbiTest, LayoutsMatch) {
  const auto units = std::bit_cast<pmUnits>(ours::pmUnits{.scaleCount = 6,
                                                          .scaleTime = 5,
                                                          .scaleSpace = 4,
                                                          .dimCount = 3,
                                                          .dimTime = -2,
                                                          .dimSpace = 1});
  EXPECT_EQ(units.scaleCount, 6);
  EXPECT_EQ(units.scaleTime, 5);
  EXPECT_EQ(units.scaleSpace, 4);
  EXPECT_EQ(units.dimCount, 3);
  EXPECT_EQ(units.dimTime, -2);
  EXPECT_EQ(units.dimSpace, 1);

  EXPECT_EQ(std::bit_cast<pmdaInterface>(ours::pmdaInterface{.comm = {.pmapi_version = 2}})
                .comm.pmapi_version,
            2);

  EXPECT_EQ(sizeof(ours::pmAtomValue), sizeof(pmAtomValue));
  EXPECT_EQ(sizeof(ours::pmdaInstid), sizeof(pmdaInstid));
  EXPECT_EQ(sizeof(ours::pmdaIndom), sizeof(pmdaIndom));
  EXPECT_EQ(sizeof(ours::pmdaMetric), sizeof(pmdaMetric));
  EXPECT_EQ(sizeof(ours::pmdaInterface), sizeof(pmdaInterface));
  EXPECT_FIELD(pmAtomValue, ul, ul);
  EXPECT_FIELD(pmAtomValue, ull, ull);
  EXPECT_FIELD(pmDesc, pmid, pmid);
  EXPECT_FIELD(pmDesc, type, type);
  EXPECT_FIELD(pmDesc, indom, indom);
  EXPECT_FIELD(pmDesc, sem, sem);
  EXPECT_FIELD(pmDesc, units, units);
  EXPECT_FIELD(pmdaInstid, i_inst, i_inst);
  EXPECT_FIELD(pmdaInstid, i_name, i_name);
  EXPECT_FIELD(pmdaIndom, it_indom, it_indom);
  EXPECT_FIELD(pmdaIndom, it_numinst, it_numinst);
  EXPECT_FIELD(pmdaIndom, it_set, it_set);
  EXPECT_FIELD(pmdaMetric, m_user, m_user);
  EXPECT_FIELD(pmdaMetric, m_desc, m_desc);
  EXPECT_FIELD(pmdaInterface, status, status);
  EXPECT_FIELD(pmdaInterface, fetch, version.seven.fetch);
  EXPECT_FIELD(pmdaInterface, instance, version.seven.instance);
  EXPECT_FIELD(pmdaInterface, text, version.seven.text);
  EXPECT_FIELD(pmdaInterface, label, version.seven.label);
}

TEST(PcpAbiTest, SignaturesMatch) {
  EXPECT_EQ(Shape<ours::pmdaAddLabels>::Text(), "i4(struct**,i1*,)...");
  EXPECT_CALL_SHAPE(pmdaAddLabels);
  EXPECT_CALL_SHAPE(pmdaConnect);
  EXPECT_CALL_SHAPE(pmdaDaemon);
  EXPECT_CALL_SHAPE(pmdaFetch);
  EXPECT_CALL_SHAPE(pmdaInit);
  EXPECT_CALL_SHAPE(pmdaInstance);
  EXPECT_CALL_SHAPE(pmdaLabel);
  EXPECT_CALL_SHAPE(pmdaMain);
  EXPECT_CALL_SHAPE(pmdaOpenLog);
  EXPECT_CALL_SHAPE(pmdaSetFetchCallBack);
  EXPECT_CALL_SHAPE(pmdaSetLabelCallBack);
  EXPECT_CALL_SHAPE(pmdaText);
}

#endif

}  // namespace
