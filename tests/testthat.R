library(testthat)
library(lmvet)

test_check("lmvet")
