// Runs the waves of a launch in the chosen order, within the budget.
#include <cfenv>
#include <cstdlib>
#include <ctime>

#include "launch.h"
#include "report.h"

namespace emulator {
namespace {

// Forward and Reverse run each wave up to its next barrier, so that it is as far ahead of the
// others as it can be. The other two interleave the waves of several workgroups. Lockstep switches
// after every access to memory, which loses the updates that are not atomic. Drifting now and
// then lets a wave run on, so that waves that do the same work overtake each other. The digit that
// ends its name is the seed.
enum class Order : u8 { Forward, Reverse, Lockstep, Drifting };

constexpr u32 kLongestDrift = 32;
constexpr u32 kInterleavedWorkgroups = 8;
// In simple instructions. The time limit only catches a machine that is far slower than usual.
constexpr u64 kBudget = 250'000'000;
constexpr i64 kMostCpuSeconds = 40;
constexpr u64 kWorkBetweenChecks = 1 << 20;

Order chosen_order() {
  const std::string name = setting("ORDER", "forward");
  if (name == "forward") return Order::Forward;
  if (name == "reverse") return Order::Reverse;
  if (name == "lockstep") return Order::Lockstep;
  if (!name.starts_with("drifting-"))
    stop(Ending::NotRun, "the emulator has no order of waves named " + name);
  return Order::Drifting;
}

// Stops if `work` is past the budget. Otherwise, gives the work at which to ask again.
u64 check_budget(u64 work) {
  static const u64 chosen = std::strtoull(setting("BUDGET", "0").c_str(), nullptr, 10);
  const u64 budget = chosen != 0 ? chosen : kBudget;
  if (work > budget || (chosen == 0 && std::clock() / CLOCKS_PER_SEC >= kMostCpuSeconds)) {
    stop(Ending::NotRun, "the work is past the emulator's budget");
  }
  return std::min(work + kWorkBetweenChecks, budget);
}

struct Workgroup {
  Lds lds;
  std::vector<std::unique_ptr<Wave>> waves;  // in the order in which they run
  bool running = false;
};

class Scheduler {
 public:
  explicit Scheduler(const Launch& launch)
      : code_(*launch.kernel->code), grid_(launch), turns_(grid_.dispatch.turns) {}

  void run() {
    const u64 count = grid_.workgroup_count();
    totals().work += std::min(count, u64{1} << 40) * grid_.starting_cost();
    next_check_ = check_budget(totals().work);
    // The search for conflicts cannot follow waves that do not take turns.
    if (order_ >= Order::Lockstep) totals().order_matters = true;
    static u32 last_turn = 0;
    turns_.now = last_turn;
    turns_.launch = last_turn + 1;
    std::vector<Workgroup> resident(order_ >= Order::Lockstep ? kInterleavedWorkgroups : 1);
    u64 started = 0;
    for (u64 ended = 0; ended < count;) {
      for (Workgroup& group : resident) {
        if (!group.running && started < count) {
          start(group, order_ == Order::Reverse ? count - 1 - started : started);
          ++started;
        }
        if (!group.running) continue;
        advance(group);
        if (!group.running) ++ended;
      }
    }
    last_turn = turns_.now;
  }

 private:
  void start(Workgroup& group, u64 index) {
    const u32 count = grid_.waves_in_workgroup();
    while (group.waves.size() < count) group.waves.push_back(std::make_unique<Wave>());
    grid_.start(group.lds);
    for (u32 i = 0; i < count; ++i) {
      group.waves[i]->lds = &group.lds;
      grid_.start(*group.waves[i], index, order_ == Order::Reverse ? count - 1 - i : i);
    }
    group.running = true;
    turns_.workgroup = turns_.barrier = turns_.now + 1;
  }

  // Gives each wave one turn. A barrier does not wait for the waves that have ended.
  void advance(Workgroup& group) {
    bool all_wait = true;
    for (const auto& wave : group.waves) {
      if (wave->state == Wave::Running) take_turn(*wave);
      all_wait = all_wait && wave->state != Wave::Running;
    }
    if (!all_wait) return;
    turns_.barrier = turns_.now + 1;
    group.running = false;
    for (const auto& wave : group.waves) {
      if (wave->state != Wave::AtBarrier) continue;
      wave->state = Wave::Running;
      group.running = true;
    }
  }

  u64 accesses_in_turn() {
    if (order_ != Order::Drifting) return order_ == Order::Lockstep ? 1 : ~u64{0};
    random_ = random_ * 6364136223846793005 + 1442695040888963407;
    return field(random_, 63, 62) != 0 ? 1 : 1 + field(random_, 61, 32) % kLongestDrift;
  }

  void take_turn(Wave& wave) {
    Totals& done = totals();
    ++turns_.now;
    u64 accesses = accesses_in_turn();
    while (wave.state == Wave::Running) {
      const Instruction& in = code_.instruction_at(wave.pc);
      wave.pc += in.size;
      try {
        in.opcode->execute(wave, in);
      } catch (Stop& stop) {
        stop.reason = "`" + disassemble(in) + "` " + stop.reason;
        throw;
      }
      ++done.instructions;
      done.work += in.cost;
      if (done.work > next_check_) next_check_ = check_budget(done.work);
      if (in.opcode->access != Access::None && --accesses == 0) break;
    }
  }

  CodeObject& code_;
  Grid grid_;
  Turns& turns_;
  Order order_ = chosen_order();
  u64 next_check_ = 0;
  u64 random_ = setting("ORDER", "forward").back();
};

}  // namespace

void run(const Launch& launch) {
  report_busy("running kernel " + launch.kernel->name);
  // The caller's thread may flush denormals.
  std::fenv_t callers;
  std::fegetenv(&callers);
  std::fesetenv(FE_DFL_ENV);
  try {
    Scheduler(launch).run();
  } catch (Stop& stop) {
    stop.reason = "kernel " + launch.kernel->name + ": " + stop.reason;
    throw;
  }
  std::fesetenv(&callers);
  report_idle();
}

}  // namespace emulator
