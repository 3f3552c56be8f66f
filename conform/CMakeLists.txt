replicheck_library(conform FOLDERS live DEPENDS
  replicheck_confirm replicheck_kafka replicheck_report absl::flat_hash_map
)
