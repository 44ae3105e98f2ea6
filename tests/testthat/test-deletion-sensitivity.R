refit_without <- function(fit, rows) {
  weights <- weights(fit) %||% rep(1, nobs(fit))
  columns <- list(x = model.matrix(fit), y = model.response(model.frame(fit)))
  lm(y ~ 0 + x, columns, subset = -rows, weights = weights, offset = fit$offset)
}

expect_brute_force <- function(fits, followed = length(fits), tolerance = 1e-8) {
  result <- deletion_sensitivity(compare_models(fits, diagnose = FALSE),
                                 model = names(fits)[followed])
  refits <- lapply(fits, function(fit) lapply(seq_len(nobs(fit)), refit_without, fit = fit))
  aic <- sapply(refits, vapply, AIC, 0)
  testthat::expect_equal(result$AIC, aic, tolerance = tolerance)
  testthat::expect_equal(result$best, names(fits)[apply(round(aic, 6L), 1L, which.min)])
  testthat::expect_equal(result$coefficients, do.call(rbind, lapply(refits[[followed]], coef)),
                         tolerance = tolerance, ignore_attr = TRUE)
  invisible(result)
}

test_that("updates equal refits, with weights, offsets and aliased terms", {
  fits <- list(
    a = lm(mpg ~ wt, mtcars), b = lm(mpg ~ wt + offset(hp / -30), mtcars, weights = 1 / disp),
    c = lm(mpg ~ wt + I(2 * wt) + qsec + factor(am), mtcars, weights = gear)
  )
  result <- expect_brute_force(fits)
  expect_equal(result$row, rownames(mtcars))
  winner <- which.min(vapply(fits, AIC, 0))
  expect_equal(result$changes_best, result$best != names(winner))
  expect_equal(result$lead, apply(result$AIC[, -winner], 1L, min) - result$AIC[, winner])
})

test_that("a row of leverage 1 takes its coefficient with it", {
  fits <- list(a = lm(mpg ~ wt, mtcars), b = lm(mpg ~ factor(carb) + wt, mtcars))
  result <- expect_brute_force(fits)
  expect_equal(result$term[result$row == "Maserati Bora"], "factor(carb)8")
  expect_true(is.na(result$shift[result$row == "Maserati Bora"]))
  expect_brute_force(list(a = fits$a, b = lm(mpg ~ factor(-carb) + wt, mtcars)))
  expect_brute_force(list(flat = lm(y4 ~ 1, anscombe), line = lm(y4 ~ x4, anscombe)))
})

test_that("wild values do not cancel the answer away", {
  for (column in c("mpg", "wt")) {
    for (value in c(1e5, 1e11)) {
      d <- mtcars
      d[7L, column] <- value
      result <- deletion_sensitivity(lm(mpg ~ wt + hp, d))
      expected <- lm(mpg ~ wt + hp, d[-7L, ])
      expect_equal(result$AIC[[7L]], AIC(expected))
      expect_equal(result$coefficients[7L, ], coef(expected))
    }
  }
})

test_that("a value too large to square can still be left out", {
  d <- mtcars
  d$wt[7L] <- 1e300
  result <- deletion_sensitivity(fit_ols(mpg ~ wt + hp, d))
  expect_equal(result$AIC[[7L]], AIC(lm(mpg ~ wt + hp, d[-7L, ])))
})

test_that("the largest move is that of dfbeta(), in standard errors", {
  fit <- lm(mpg ~ wt + hp, mtcars)
  moves <- -t(t(dfbeta(fit)) / sqrt(diag(vcov(fit))))
  largest <- apply(abs(moves), 1L, which.max)
  result <- deletion_sensitivity(fit)
  expect_equal(result$term, colnames(moves)[largest])
  expect_equal(result$shift, moves[cbind(1:32, largest)])
})

test_that("fits in other row orders and on other scales line up", {
  a <- lm(mpg ~ wt, mtcars)
  b <- lm(log(mpg) ~ hp, mtcars[order(mtcars$qsec), ])
  cmp <- compare_models(a, b, scale = "original", diagnose = FALSE)
  logged <- function(rows) lm(log(mpg) ~ hp, mtcars[-rows, ])
  expected <- function(rows) AIC(logged(rows)) + 2 * sum(log(mtcars$mpg[-rows]))
  result <- deletion_sensitivity(cmp, model = "b")
  expect_equal(result$AIC[, "b"], vapply(1:32, expected, 0))
  expect_equal(result$coefficients[5L, ], coef(logged(5L)))
  group <- deletion_sensitivity(cmp, rows = c(2, 9), model = "b")
  expect_equal(group$AIC[1L, ], c(a = AIC(lm(mpg ~ wt, mtcars[-c(2, 9), ])), b = expected(c(2, 9))))
  expect_equal(group$coefficients[1L, ], coef(logged(c(2, 9))))
  alone <- deletion_sensitivity(cmp[2L, ], rows = rownames(mtcars)[c(2, 9)])
  expect_equal(alone$coefficients, group$coefficients)
})

test_that("a group is named by row names, positions in the data or a logical vector", {
  d <- transform(mtcars, wt = replace(wt, 1L, NA))
  fit <- lm(mpg ~ wt, d)
  for (rows in list(rownames(d)[4:5], 4:5, seq_len(32L) %in% 4:5, seq_len(31L) %in% 3:4)) {
    result <- deletion_sensitivity(fit, rows = rows)
    expect_equal(result$row, "Hornet 4 Drive, Hornet Sportabout")
    expect_equal(result$coefficients[1L, ], coef(lm(mpg ~ wt, d[-(4:5), ])))
  }
  for (rows in list("Trabant", 1, 99, -2, 2.5, NA, character(), 2:32, TRUE, list(2))) {
    expect_error(deletion_sensitivity(fit, rows = rows), class = "lmvet_bad_input")
  }
  expect_error(deletion_sensitivity(fit, model = "{other}"), class = "lmvet_bad_input")
})

test_that("it shows what the odd rows do in the textbook cases", {
  skip_if_not_installed("carData")
  skip_if_not_installed("MASS")
  duncan <- lm(prestige ~ income + education, carData::Duncan)
  pair <- deletion_sensitivity(duncan, rows = c("minister", "conductor"))
  expect_equal(round(pair$coefficients[1L, -1L], 2L), c(income = 0.87, education = 0.33))
  expect_output(print(pair), "income +0.5987 +0.8674")
  hills <- deletion_sensitivity(lm(time ~ dist + climb, MASS::hills))
  expect_equal(hills$row[order(-abs(hills$shift))[1:2]], c("Bens of Jura", "Knock Hill"))
})

test_that("rounding never picks a winner", {
  twins <- compare_models(list(mpg ~ hp + I(hp^2), mpg ~ poly(hp, 2)), data = mtcars,
                          diagnose = FALSE)
  expect_false(any(deletion_sensitivity(twins)$changes_best))
  d <- data.frame(x = 1:8, y = c(2 * 1:7, 30))
  fits <- list(flat = y ~ 1, curve = y ~ poly(x, 2), line = y ~ x)
  result <- deletion_sensitivity(compare_models(fits, data = d, diagnose = FALSE))
  expect_equal(result$best[8L], "line")
  expect_error(deletion_sensitivity(lm(y ~ x, d[1:7, ])), class = "lmvet_bad_input")
  expect_true(all(is.na(deletion_sensitivity(lm(y ~ x, d[6:8, ]))$best)))
})

test_that("the printout and the plot name the row that changes the winner", {
  d <- data.frame(x = c(1:19, 40), y = c(1:19 + sin(1:19), 25), row.names = c(1:19, "{odd}"))
  cmp <- compare_models(list(line = y ~ x, curve = y ~ poly(x, 2)), data = d, diagnose = FALSE)
  result <- deletion_sensitivity(cmp)
  expect_output(print(result), "That changes without row \\{odd\\}.*\\{odd\\} +line")
  expect_output(print(result[1:2, c("row", "best")]), "curve")
  figure <- autoplot(result)
  points <- ggplot2::layer_data(figure, 3L)
  expect_equal(points$y[points$PANEL == 1L], result$lead)
  expect_true("{odd}" %in% ggplot2::layer_data(figure, 4L)$label)
  group <- deletion_sensitivity(cmp, rows = "{odd}")
  expect_output(print(group), "passes from curve to line")
  expect_equal(nrow(ggplot2::layer_data(autoplot(group), 3L)), 3L)
})

test_that("an oversized result is refused", {
  expect_error(check_result_size(data.frame(n = 1e7, p = rep(3, 30)), 1L), "limit",
               class = "lmvet_bad_input")
})
