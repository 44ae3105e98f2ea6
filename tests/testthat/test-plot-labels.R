test_that("labels of neighbouring points stay apart, inside the panel and off the points", {
  named <- data.frame(x = c(90, 92, 91, 95), y = c(66, 65, 68, 64), width = 50, weight = 20)
  boxes <- place_labels(named, 8, named, c(100, 70))
  apart <- as.matrix(dist(boxes$x)) >= 50 | as.matrix(dist(boxes$y)) >= 7.9
  expect_true(all(apart[upper.tri(apart)]))
  expect_true(all(boxes$x >= 25 & boxes$x <= 75 & boxes$y >= 4 & boxes$y <= 66))
  covered <- abs(outer(named$x, boxes$x, "-")) < 25 & abs(outer(named$y, boxes$y, "-")) < 4
  expect_false(any(covered))
})
