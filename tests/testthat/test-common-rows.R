on_common_rows <- function(...) {
  guard_comparable(common_rows(fit_set(list(...))))
}

test_that("fits are refitted on the rows that they share, however those are labelled", {
  d <- crop_data()
  d$sun[c(2, 9)] <- NA
  d$clay[c(9, 21, 33)] <- NA
  shared <- d[-c(2, 9, 21, 33), ]
  expected <- AIC(lm(crop ~ rain + sun, shared, weights = w), lm(crop ~ rain + clay, shared))$AIC
  a <- lm(crop ~ rain + sun, d, weights = w)
  for (other in list(d, d[40:1, ], renumbered(d[!is.na(d$clay), ]), renumbered(d[40:1, ]))) {
    set <- on_common_rows(a = a, b = lm(crop ~ rain + clay, other))
    expect_equal(score_models(set)$AIC, expected)
  }
  expect_match(attr(set, "note"), "36 rows.*2 from a and 1 from b")
})

test_that("a refitted model drops empty levels, and its call keeps to the shared rows", {
  d <- crop_data()
  d$sun[d$soil == "chalk"] <- NA
  set <- on_common_rows(a = lm(crop ~ soil, d), b = lm(crop ~ sun, d))
  expected <- coef(lm(crop ~ soil, d[!is.na(d$sun), ]))
  expect_equal(coef(fit_from_set(set, 1L)), expected)
  expect_equal(coef(update(fit_from_set(set, 1L))), expected)
})

test_that("fits on the same rows are left alone", {
  set <- fit_set(list(a = lm(mpg ~ wt, mtcars), b = lm(mpg ~ hp, mtcars[32:1, ])))
  expect_identical(common_rows(set), set)
})

test_that("rows are shared across scales, which the guard then objects to", {
  d <- crop_data()
  set <- common_rows(fit_set(list(a = lm(crop ~ rain, d[-1, ]), b = lm(log(crop) ~ sun, d[-2, ]))))
  expect_identical(model_response(set, 2L), log(d$crop[-(1:2)]))
  expect_error(guard_comparable(set), "scales", class = "lmvet_incomparable")
})

test_that("rows that cannot be paired are refused, not guessed", {
  d <- crop_data()
  expect_error(
    on_common_rows(a = lm(crop ~ rain, d[1:20, ]), b = lm(crop ~ rain, d[21:40, ])),
    class = "lmvet_incomparable"
  )
  d$crop <- rep(1:4, 10)
  expect_error(
    on_common_rows(a = lm(crop ~ rain, d), b = lm(crop ~ sun, renumbered(d[-2, ]))),
    "Can't tell", class = "lmvet_incomparable"
  )
})

# Some of the rows of `d`, left out in one of the ways that people leave rows out.
fit_without <- function(d, out, extra) {
  formula <- reformulate(c("rain", extra), "crop")
  d$keep <- !d$id %in% out
  if (runif(1) < 0.4) d <- d[sample(nrow(d)), ]
  way <- sample(c("filter", "missing", "subset", "weight"), 1)
  if (way == "filter") d <- d[d$keep, ]
  if (way == "missing") d[!d$keep, extra] <- NA
  if (runif(1) < 0.4) rownames(d) <- NULL
  arguments <- switch(way, subset = list(subset = d$keep), weight = list(weights = +d$keep))
  do.call(lm, c(list(formula, d), arguments))
}

test_that("random selections of rows are refused just when they differ, and then shared", {
  for (seed in seq_len(as.integer(Sys.getenv("LMVET_RANDOM_FITS", "40")))) {
    withr::local_seed(seed)
    d <- transform(crop_data(seed), id = 1:40)
    d$crop <- round(d$crop / sample(c(1e-6, 1, 8), 1))
    if (runif(1) < 0.3) d <- renumbered(d[order(d$crop), ])
    if (runif(1) < 0.3) rownames(d) <- paste("plot", d$id)
    first <- sample(40, sample(0:3, 1))
    second <- if (runif(1) < 0.4) first else sample(40, sample(c(length(first), 2), 1))
    set <- fit_set(list(a = fit_without(d, first, "sun"), b = fit_without(d, second, "clay")))
    refused <- tryCatch(is.null(guard_comparable(set)), lmvet_incomparable = function(e) TRUE)
    expect_identical(refused, !setequal(first, second), info = paste("seed", seed))
    shared <- d[!d$id %in% c(first, second), ]
    expect_equal(
      score_models(guard_comparable(common_rows(set)))$AIC,
      c(AIC(lm(crop ~ rain + sun, shared)), AIC(lm(crop ~ rain + clay, shared))),
      info = paste("seed", seed)
    )
  }
})
