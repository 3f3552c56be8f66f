replicheck_library(confirm DEPENDS
  replicheck_kafka replicheck_text Boost::headers Threads::Threads nlohmann_json::nlohmann_json
)

option(REPLICHECK_RDKAFKA "Use librdkafka, if it is installed, for `confirm`" ON)
find_path(RDKAFKA_INCLUDE_DIR librdkafka/rdkafka.h)
find_library(RDKAFKA_LIBRARY rdkafka)
if(REPLICHECK_RDKAFKA AND RDKAFKA_INCLUDE_DIR AND RDKAFKA_LIBRARY)
  target_compile_definitions(replicheck_confirm PRIVATE REPLICHECK_HAS_RDKAFKA)
  target_include_directories(replicheck_confirm SYSTEM PRIVATE "${RDKAFKA_INCLUDE_DIR}")
  target_link_libraries(replicheck_confirm PRIVATE "${RDKAFKA_LIBRARY}")
else()
  message(STATUS "Building without librdkafka: `replicheck confirm` will only say so")
endif()
