#include "text/files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <filesystem>

#include "text/status.h"
#include "text/words.h"

namespace replicheck {
namespace {

absl::Status FileError(const char* verb, const std::string& path, int error) {
  return BadInput("cannot ", verb, " ", path, ": ", std::strerror(error));
}

// Devices and pipes, such as /dev/stdout, are written in place: a rename would replace them.
bool IsStream(const std::string& path) {
  struct stat info {};
  return stat(path.c_str(), &info) == 0 && !S_ISREG(info.st_mode) && !S_ISDIR(info.st_mode);
}

// Returns 0 or an errno.
int WriteAndSync(const std::string& path, const std::string& contents) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return errno;
  const bool written = std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() &&
                       std::fflush(file) == 0 && (fsync(fileno(file)) == 0 || errno == EINVAL);
  const int error = written ? 0 : errno;
  return std::fclose(file) != 0 && written ? errno : error;
}

}  // namespace

absl::StatusOr<std::string> ReadBytes(const std::string& path, std::size_t limit) {
  std::FILE* file = path == "-" ? stdin : std::fopen(path.c_str(), "rb");
  if (file == nullptr) return FileError("read", path, errno);
  std::string bytes;
  std::array<char, 1 << 16> buffer{};
  while (bytes.size() <= limit && std::feof(file) == 0 && std::ferror(file) == 0) {
    bytes.append(buffer.data(), std::fread(buffer.data(), 1, buffer.size(), file));
  }
  const int error = std::ferror(file) != 0 ? errno : 0;
  if (file != stdin) std::fclose(file);
  if (error != 0) return FileError("read", path, error);
  if (bytes.size() > limit) return BadInput(path, " is larger than the limit of ", ByteSize(limit));
  return bytes;
}

absl::StatusOr<DecodedText> ReadText(const std::string& path, std::size_t limit) {
  ASSIGN_OR_RETURN(const std::string bytes, ReadBytes(path, limit));
  absl::StatusOr<DecodedText> decoded = DecodeText(bytes);
  if (!decoded.ok()) return BadInput("cannot read ", path, ": ", decoded.status().message());
  return decoded;
}

absl::Status WriteWhole(const std::string& path, const std::string& contents) {
  if (IsStream(path)) {
    const int error = WriteAndSync(path, contents);
    return error == 0 ? absl::OkStatus() : FileError("write", path, error);
  }
  // Writing through a symbolic link keeps the link.
  std::error_code unresolved;
  std::string target = std::filesystem::canonical(path, unresolved);
  if (unresolved) target = path;
  const std::string draft = absl::StrCat(target, ".", getpid(), ".tmp");
  int error = WriteAndSync(draft, contents);
  if (error == 0 && std::rename(draft.c_str(), target.c_str()) != 0) error = errno;
  if (error == 0) return absl::OkStatus();
  std::remove(draft.c_str());
  return FileError("write", path, error);
}

absl::Status CheckWritable(const std::string& path) {
  if (path.empty()) return BadInput("an output file needs a name");
  if (IsStream(path)) return absl::OkStatus();
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) return FileError("write", path, EISDIR);
  const std::filesystem::path folder = std::filesystem::path(path).parent_path() / ".";
  return access(folder.c_str(), W_OK) == 0 ? absl::OkStatus() : FileError("write", path, errno);
}

}  // namespace replicheck
