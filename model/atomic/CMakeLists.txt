replicheck_library(atomic HOT DEPENDS replicheck_checker)
