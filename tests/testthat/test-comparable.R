expect_refused <- function(code, words) {
  failure <- testthat::expect_error(code, class = "lmvet_incomparable")
  testthat::expect_match(gsub("\\s+", " ", conditionMessage(failure)), words)
}

expect_aligned <- function(set) {
  for (i in seq_along(set$models)) {
    y <- model_response(set, i)
    testthat::expect_equal(y[set$models[[i]]$alignment %||% TRUE], model_response(set, 1L))
  }
}

test_that("rows lost to missing values are named, with the way out", {
  d <- crop_data()
  d$clay[c(4, 17, 30)] <- NA
  d$sun[1:3] <- NA
  expect_refused(
    guard_fits(lm(crop ~ rain, d), lm(crop ~ clay, d)),
    'uses 40 rows and "b" uses 37.*"a" has rows 4, 17 and 30.*rows = "common"'
  )
  expect_refused(
    guard_fits(lm(crop ~ sun, d), lm(crop ~ clay, d)),
    'Both use 37 rows.*"a" has rows 4, 17 and 30.*"b" has rows 1, 2 and 3'
  )
})

test_that("row order, renumbering and storage make no difference", {
  d <- crop_data()
  d$crop <- round(d$crop)
  d$sun[c(3, 8, 39)] <- NA
  a <- lm(crop ~ rain + sun, d)
  kept <- d[!is.na(d$sun), ]
  variants <- list(
    renumbered(kept), kept[order(kept$clay), ], renumbered(kept[order(kept$clay), ]),
    transform(kept, crop = as.integer(crop)), `rownames<-`(kept, paste0("plot", 1:37))
  )
  for (variant in variants) {
    set <- guard_fits(a, lm(crop ~ rain, variant))
    rows <- set$models$b$alignment %||% TRUE
    expect_identical(variant$rain[rows], kept$rain)
  }
  expect_aligned(guard_fits(a, lm(crop ~ sun, renumbered(d[order(d$clay), ]))))
  expect_aligned(guard_fits(a, lm(crop ~ sun, renumbered(d[-3, ]))))
})

test_that("tied responses on other rows are refused on any evidence", {
  d <- crop_data()
  d$crop[6] <- d$crop[5]
  with_gap <- function(name, row) `[<-`(d, row, name, NA)
  expect_refused(
    guard_fits(lm(crop ~ sun, with_gap("sun", 5)), lm(crop ~ clay, with_gap("clay", 6))),
    '"a" has row 6.*"b" has row 5'
  )
  expect_refused(guard_fits(lm(crop ~ sun, d[-5, ]), lm(crop ~ clay, d[-6, ])), "row 6")
  expect_refused(guard_fits(lm(crop ~ sun, d, -5), lm(crop ~ clay, d, -6)), "row 6")
  expect_refused(
    guard_fits(lm(crop ~ sun, d, weights = +(1:40 != 5)), lm(crop ~ 1, d, weights = +(1:40 != 6))),
    "row 6"
  )
  expect_refused(guard_fits(lm(mpg ~ wt, mtcars[-1, ]), lm(mpg ~ hp, mtcars[-2, ])), "RX4 Wag")

  first <- renumbered(d[-5, ])
  second <- renumbered(d[-6, ])
  expect_refused(guard_fits(lm(crop ~ rain, first), lm(crop ~ log(rain), second)), "rain differs")
  expect_refused(
    guard_fits(lm(crop ~ 1, first), lm(crop ~ rain, first), lm(crop ~ rain, second)), '"b" and "c"'
  )
  expect_aligned(guard_fits(lm(crop ~ sun, first), lm(crop ~ clay, second)))
})

test_that("a repeated pattern of responses on other rows is refused", {
  d <- crop_data()
  d$crop <- rep(1:4, 10)
  expect_refused(
    guard_fits(lm(crop ~ rain, d[1:20, ]), lm(crop ~ rain, renumbered(d[21:40, ]))), "rain differs"
  )
})

test_that("a predictor recoded between fits leaves them comparable", {
  d <- crop_data()
  d$crop <- round(d$crop / 3)
  a <- lm(crop ~ rain + soil, d)
  expect_aligned(guard_fits(a, lm(crop ~ rain, transform(d, rain = log(rain)))))
  expect_aligned(guard_fits(a, lm(crop ~ soil, transform(d, soil = soil == "loam"))))
  expect_aligned(guard_fits(a, lm(crop ~ soil, transform(d, soil = relevel(soil, "sand")))))
  expect_aligned(guard_fits(lm(crop ~ rain + w, d), lm(crop ~ rain + w, `[<-`(d, 2, "w", 0))))
  expect_aligned(guard_fits(a, lm(crop ~ rain, d, weights = w)))
})

test_that("another response, or another scale, is refused", {
  d <- crop_data()
  a <- lm(crop ~ rain, d)
  expect_refused(guard_fits(a, lm(log(crop) ~ rain, d)), 'log\\(crop\\).*scale = "original"')
  expect_refused(guard_fits(a, lm(log(crop) ~ rain, d[40:1, ])), "different scales")
  expect_refused(guard_fits(a, lm(crop ~ rain, transform(d, crop = crop / 1000))), "rescaled")
  expect_refused(guard_fits(a, lm(clay ~ rain, d)), "different responses")
  expect_refused(guard_fits(a, lm(crop ~ rain, `[<-`(d, 7, "crop", 0))), "differs in row 7")
  expect_refused(guard_fits(a, lm(crop ~ rain, transform(d, crop = rev(crop)))), "values of crop")
  expect_refused(
    guard_comparable(formula_set(list(a = crop ~ rain, b = sqrt(crop) ~ rain), d)), "scales"
  )
})

test_that("across scales the rows are still checked and aligned", {
  d <- crop_data()
  a <- lm(crop ~ rain, d)
  shuffled <- renumbered(d[order(d$sun), ])
  set <- guard_fits(a, lm(I(1 / crop) ~ sun, shuffled), scale = "original")
  expect_identical(shuffled$crop[set$models$b$alignment], d$crop)
  expect_refused(
    guard_fits(lm(crop ~ sun, d[-1, ]), lm(log(crop) ~ clay, d[-2, ]), scale = "original"),
    "different rows"
  )
  unrecoverable <- lm(I(1 / crop) ~ rain, identity(shuffled))
  set <- guard_fits(a, unrecoverable, scale = "original")
  expect_identical(shuffled$crop[set$models$b$alignment], d$crop)
})

test_that("braces in names stay text", {
  d <- `rownames<-`(crop_data(), paste0("{", 1:40, "}"))
  fits <- list(`{a}` = lm(crop ~ rain, d), b = lm(crop ~ rain, d[-2, ]))
  expect_refused(guard_comparable(fit_set(fits)), '"\\{a\\}" has row \\{2\\}')
})

test_that("two columns that are alike only once sorted are two responses", {
  d <- crop_data()
  d$early <- rep(0:1, 20)
  d$tall <- rep(0:1, each = 20)
  expect_refused(guard_fits(lm(early ~ rain, d), lm(tall ~ sun, d)), "different responses")
  expect_refused(compare_models(early ~ rain, tall ~ sun, data = d), "different responses")
  expect_refused(compare_models(early ~ rain, I(1 - early) ~ sun, data = d), "different scales")
  d$half <- rep(1:2, each = 2, times = 10)
  expect_refused(guard_fits(lm(early ~ half, d), lm(tall ~ half, d)), "different responses")
  sorted <- renumbered(transform(d, yield = crop)[order(d$sun), ])
  expect_aligned(guard_fits(lm(crop ~ rain, d), lm(yield ~ rain, sorted)))
  expect_aligned(guard_fits(lm(crop ~ rain, d), lm(sorted$crop ~ sorted$sun)))
})

test_that("every shared predictor is a witness", {
  # The first two cars have the same mpg and hp.
  first <- renumbered(mtcars[-1, ])
  second <- renumbered(mtcars[-2, ])
  expect_refused(guard_fits(lm(mpg ~ hp + wt, first), lm(mpg ~ hp * wt, second)), "wt differs")
  expect_refused(
    guard_fits(lm(mpg ~ log(wt), identity(first)), lm(mpg ~ log(wt), second)), "log\\(wt\\) differs"
  )
  first$size <- cbind(first$wt, first$disp)
  second$size <- cbind(second$wt, second$disp)
  expect_refused(guard_fits(lm(mpg ~ size, first), lm(mpg ~ size, second)), "size differs")
  d <- crop_data()
  other <- transform(crop_data(2), crop = d$crop)
  expect_refused(guard_fits(lm(crop ~ rain, d), lm(crop ~ rain, other)), "rain differs")
})

test_that("a predictor that was rounded or capped between fits leaves them comparable", {
  d <- crop_data()
  a <- lm(crop ~ rain, d)
  expect_aligned(guard_fits(a, lm(crop ~ rain, transform(d, rain = round(rain, 1)))))
  expect_aligned(guard_fits(a, lm(crop ~ rain, transform(d, rain = pmin(rain, 8)))))
})

test_that("sorting within tied responses moves the omitted row, and nothing else", {
  d <- transform(crop_data(), crop = rep(0:1, each = 20))
  d$sun[2] <- NA
  sorted <- renumbered(d[order(d$crop, d$rain), ])
  set <- guard_fits(lm(crop ~ sun, d), lm(crop ~ sun + rain, sorted))
  expect_identical(model_variables(set, 2L)$sun[set$models$b$alignment], d$sun[-2])
})
