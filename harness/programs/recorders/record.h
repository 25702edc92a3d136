// Forced into a C++ generator, to replay and record its random draws. The files are those of
// record.py. Without the file `choices`, every draw is just what it would have been.
#include <unwind.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <map>
#include <random>

namespace harness_record {

using Value = unsigned long long;

struct Recorder {
    static constexpr Value most_draws = 50000;
    std::map<Value, std::deque<Value>> replayed;
    std::FILE *record = nullptr;
    Value seed = 0, draws = 0;
    bool drawing = false;

    Recorder() {
        std::FILE *choices = std::fopen("choices", "r");
        if (!choices || std::fscanf(choices, "%llu", &seed) != 1) return;
        for (Value site, most, value; std::fscanf(choices, "%llu %llu %llu", &site, &most, &value) == 3;)
            replayed[site].push_back(value);
        record = std::fopen("record", "w");
    }
};

// Never destroyed, and its file is flushed on exit.
inline Recorder &recorder() {
    static Recorder *one = new Recorder;
    return *one;
}

// The whole stack, as offsets that stay the same wherever the program is loaded.
inline Value call_site() {
    struct Walk { Value site = 0, frames = 0; } walk;
    auto add_frame = [](_Unwind_Context *frame, void *so_far) {
        Walk &walk = *static_cast<Walk *>(so_far);
        long long offset = (char *)_Unwind_GetIP(frame) - (char *)&recorder;
        if (std::llabs(offset) < 1 << 26) walk.site = walk.site * 1000003 + offset;
        return ++walk.frames < 48 ? _URC_NO_REASON : _URC_END_OF_STACK;
    };
    _Unwind_Backtrace(add_frame, &walk);
    return walk.site;
}

// The real draw is always made, so that past the end of a record the values still vary.
template <class Draw> Value choose(Value most, Draw draw) {
    Recorder &state = recorder();
    if (!state.record || state.drawing || state.draws > state.most_draws) return draw();
    state.drawing = true;
    Value value = draw(), site = call_site();
    state.drawing = false;
    auto &queue = state.replayed[site];
    if (!queue.empty()) value = std::min(queue.front(), most), queue.pop_front();
    std::fprintf(state.record, "%llu %llu %llu\n", site, most, value);
    if (++state.draws > state.most_draws) std::remove("record");
    return value;
}

template <class Base> struct Engine : Base {
    using Base::Base;
    typename Base::result_type operator()() {
        auto draw = [&] { return Value(Base::operator()() - Base::min()); };
        return Base::min() + choose(Base::max() - Base::min(), draw);
    }
};

}  // namespace harness_record

inline int harness_rand() {
    return harness_record::choose(RAND_MAX, [] { return harness_record::Value(std::rand()); });
}

namespace std {

using ::harness_rand;
using harness_mt19937 = harness_record::Engine<mt19937>;
using harness_mt19937_64 = harness_record::Engine<mt19937_64>;
using harness_minstd_rand = harness_record::Engine<minstd_rand>;
using harness_default_random_engine = harness_record::Engine<default_random_engine>;

// Recorded as a whole, so that lowering a choice by one lowers the result by one.
template <class Integer = int> struct harness_uniform_int_distribution : uniform_int_distribution<Integer> {
    using Base = uniform_int_distribution<Integer>;
    harness_uniform_int_distribution() = default;
    explicit harness_uniform_int_distribution(Integer low, Integer high = numeric_limits<Integer>::max())
        : Base(low, high) {}
    explicit harness_uniform_int_distribution(const typename Base::param_type &range) : Base(range) {}

    template <class Engine> Integer operator()(Engine &engine) { return (*this)(engine, this->param()); }
    template <class Engine> Integer operator()(Engine &engine, const typename Base::param_type &range) {
        harness_record::Value low = range.a(), high = range.b();
        return low + harness_record::choose(high - low, [&] { return Base::operator()(engine, range) - low; });
    }
};

}  // namespace std

// Or a generator that is seeded with time(0) would repeat itself for a whole second.
#ifdef __linux__
extern "C" inline time_t time(time_t *result) noexcept {
    timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    time_t shifted = now.tv_sec + harness_record::recorder().seed % 1000003;
    return result ? *result = shifted : shifted;
}
#endif

#define rand harness_rand
#define mt19937 harness_mt19937
#define mt19937_64 harness_mt19937_64
#define minstd_rand harness_minstd_rand
#define default_random_engine harness_default_random_engine
#define uniform_int_distribution harness_uniform_int_distribution
