test_that("numbers read as text are refused, and the odd values quoted", {
  with_wt <- function(wt) replace(mtcars, "wt", list(wt))
  stray <- replace(as.character(mtcars$wt), 4, "n/a")
  for (wt in list(stray, factor(stray))) {
    for (formula in list(mpg ~ wt, mpg ~ log(wt), wt ~ mpg)) {
      expect_error(score_formulas(formula, data = with_wt(wt)), '"n/a"', class = "lmvet_bad_input")
    }
  }
  commas <- with_wt(sub(".", ",", mtcars$wt, fixed = TRUE))
  expect_error(score_formulas(mpg ~ wt, data = commas), '"2,62"', class = "lmvet_bad_input")
  prices <- with_wt(paste0("$", mtcars$hp))
  expect_error(score_formulas(mpg ~ wt, data = prices), "read as text", class = "lmvet_bad_input")
})

test_that("numbers that were made categories on purpose are left alone", {
  d <- transform(mtcars, made = factor(hp), coded = as.character(cyl), text = as.character(hp))
  expected <- AIC(lm(mpg ~ made, d))
  expect_equal(score_formulas(mpg ~ made, mpg ~ factor(text), data = d)$AIC, rep(expected, 2))
  expect_message(table <- score_formulas(mpg ~ coded, data = d), "3 categories")
  expect_equal(table$AIC, AIC(lm(mpg ~ factor(cyl), d)))
})

test_that("blanks are missing and stray spaces make no new level", {
  d <- transform(iris, Species = as.character(Species))
  d$Species[c(1, 60, 61)] <- c("setosa ", "", " ")
  expected <- AIC(lm(Sepal.Width ~ Species, iris[-(60:61), ]))
  expect_message(table <- score_formulas(Sepal.Width ~ Species, data = d), "Dropped 2")
  expect_equal(table$AIC, expected)
  d$Species <- factor(d$Species)
  expect_equal(suppressMessages(score_formulas(Sepal.Width ~ Species, data = d))$AIC, expected)
})

test_that("labels that may be slips get a message", {
  d <- transform(iris, Species = as.character(Species))
  d$Species[1] <- "Setosa"
  expect_message(score_formulas(Sepal.Width ~ Species, data = d), "letter case")
  d$Species[1] <- "N/A"
  expect_message(score_formulas(Sepal.Width ~ Species, data = d), "not as missing")
})

test_that("dates read as text are named as such", {
  withr::local_locale(c(LC_TIME = "C"))
  days <- as.Date("2024-01-25") + rep(0:7, 4L)
  for (form in c("%Y-%m-%d", "%d/%m/%y", "%m/%d/%Y %H:%M", "%d-%b-%y", "%B %d, %Y")) {
    d <- data.frame(y = mtcars$mpg, day = format(days, form))
    expect_message(table <- score_formulas(y ~ day, data = d), "`day` holds dates as text")
    expect_equal(table$AIC, AIC(lm(y ~ day, d)))
  }
  d$day <- c("0-9", "10-19", "20-29", "Marketing 2")
  expect_silent(score_formulas(y ~ day, data = d))
})
