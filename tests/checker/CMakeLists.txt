replicheck_tests(checker DEPENDS replicheck_checker)
# Its models are templates of its own, which are too slow unoptimised.
target_compile_options(checker_tests PRIVATE -O1)
