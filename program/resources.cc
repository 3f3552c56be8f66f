#include "program/resources.h"

#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>

#include "checker/ranks.h"
#include "text/status.h"
#include "text/words.h"

namespace replicheck {
namespace {

constexpr int kMostThreads = 1024;
constexpr std::uint64_t kMiB = std::uint64_t{1} << 20;
constexpr std::uint64_t kNoLimit = std::numeric_limits<std::uint64_t>::max();

std::atomic<bool> interrupted = false;

void RequestStop(int /*signal*/) { interrupted = true; }

// The number after `label` in a file of the kernel's, or its first number.
std::uint64_t KernelNumber(const std::filesystem::path& path, const std::string& label = "") {
  std::ifstream file(path);
  for (std::string word; !label.empty() && file >> word && word != label;) {
  }
  std::uint64_t number = 0;
  return file >> number ? number : kNoLimit;
}

// Every control group above this process can limit it.
std::uint64_t CgroupHeadroom() {
  std::uint64_t least = kNoLimit;
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool version_one = line.find(":memory:") != std::string::npos;
    if (!version_one && !line.starts_with("0::")) continue;
    const std::string root = version_one ? "/sys/fs/cgroup/memory" : "/sys/fs/cgroup";
    for (std::filesystem::path group = line.substr(line.find('/'));; group = group.parent_path()) {
      const std::filesystem::path folder = root + group.string();
      const std::uint64_t limit =
          KernelNumber(folder / (version_one ? "memory.limit_in_bytes" : "memory.max"));
      const std::uint64_t used =
          KernelNumber(folder / "memory.stat", version_one ? "total_rss" : "anon");
      if (limit != kNoLimit)
        least = std::min(least, limit - std::min(limit, used == kNoLimit ? 0 : used));
      if (group == "/") break;
    }
  }
  return least;
}

std::uint64_t AvailableBytes() {
  std::uint64_t kib = KernelNumber("/proc/meminfo", "MemAvailable:");
  if (kib == kNoLimit) kib = sysconf(_SC_PHYS_PAGES) * (sysconf(_SC_PAGESIZE) / 1024);
  return std::min(kib * 1024, CgroupHeadroom());
}

struct Share {
  int cores = 1;
  int ranks_on_machine = 1;
};

// A launcher may bind each rank to cores of its own, several to one socket, or none at all.
Share ShareOfMachine(Ranks* ranks) {
  cpu_set_t cores;
  if (sched_getaffinity(0, sizeof(cores), &cores) != 0) CPU_ZERO(&cores);
  if (ranks == nullptr) return {.cores = std::max(CPU_COUNT(&cores), 1)};
  std::vector<std::uint64_t> own(sizeof(cores) / 8);
  std::memcpy(own.data(), &cores, sizeof(cores));
  own.push_back(ranks->machine());
  int on_machine = 0;
  int on_cores = 0;
  for (const std::vector<std::uint64_t>& other : ranks->Gather(own)) {
    if (other.back() != own.back()) continue;
    ++on_machine;
    cpu_set_t common;
    std::memcpy(&common, other.data(), sizeof(common));
    CPU_AND(&common, &common, &cores);
    if (CPU_COUNT(&common) > 0) ++on_cores;
  }
  return {std::max(CPU_COUNT(&cores) / std::max(on_cores, 1), 1), on_machine};
}

}  // namespace

std::vector<OptionSpec> ResourceOptions() {
  return {
      {"threads", "N", "Default: one for each core", "Search"},
      {"memory", "SIZE", "Stop at this much, such as 4G (default: most of what is free)", "Search"},
      {"time-limit", "TIME", "Stop after this long, such as 90s (default: none)", "Search"}};
}

absl::StatusOr<SearchOptions> ReadResources(const Options& options, Ranks* ranks) {
  const Share share = ShareOfMachine(ranks);
  SearchOptions search{.ranks = ranks};
  ASSIGN_OR_RETURN(search.threads, options.Integer("threads", share.cores, 1, kMostThreads));

  const std::uint64_t safe = AvailableBytes() / 10 * 9;
  ASSIGN_OR_RETURN(std::uint64_t memory, options.Bytes("memory", safe));
  if (memory < kMiB) return options.Refuse("memory", "must be at least 1M");
  if (memory > safe) {
    if (ranks == nullptr || ranks->rank() == 0) {
      std::cerr << "warning: less memory is free than --memory asks for; using " << ByteSize(safe)
                << "\n";
    }
    memory = safe;
  }
  memory /= share.ranks_on_machine;
  // The program itself and each thread's buffers come on top of the store, and so does MPI.
  const std::uint64_t mib = ranks == nullptr ? 12 + 4 * search.threads : 32 + 10 * search.threads;
  search.memory_bytes = memory - std::min(memory / 2, mib * kMiB + memory / 128);

  ASSIGN_OR_RETURN(const double seconds, options.Seconds("time-limit", 0));
  if (seconds > 0) {
    search.deadline = std::chrono::steady_clock::now() +
                      std::chrono::microseconds(static_cast<std::int64_t>(seconds * 1e6));
  }
  std::signal(SIGINT, RequestStop);
  std::signal(SIGTERM, RequestStop);
  search.interrupted = &interrupted;
  return search;
}

std::uint64_t PeakMemoryBytes() {
  const std::uint64_t kib = KernelNumber("/proc/self/status", "VmHWM:");
  return kib == kNoLimit ? 0 : kib * 1024;
}

}  // namespace replicheck
