replicheck_library(properties HOT FOLDERS atomic kafka
  DEPENDS replicheck_atomic replicheck_expression replicheck_kafka)
