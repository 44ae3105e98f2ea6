test_that("partitions() checks its arguments and reads nothing", {
  expect_error(partitions(character(), readRDS), "empty", class = "lmvet_bad_input")
  expect_error(partitions(mtcars, identity), "sources", class = "lmvet_bad_input")
  expect_error(partitions(1:2, "readRDS"), "function", class = "lmvet_bad_input")
  expect_error(partitions(1:2), "read", class = "lmvet_bad_input")
  expect_error(partitions(1:2, identity, 5), "sample_size", class = "lmvet_bad_input")
  parts <- partitions(c("{a}", "{a}", b = "c"), stop)
  expect_output(print(parts), "{a}, {a} #1 and b", fixed = TRUE)
})

test_that("the table is the in-memory one, whatever the split", {
  data <- partition_data()
  formulas <- list(y ~ 1, y ~ x * g, y ~ 0 + g + x:g, y ~ x + flag + offset(z) + offset(k), y ~ .)
  whole <- numeric_columns(compare_models(formulas, data = data, diagnose = FALSE))
  for (sizes in list(integer(), c(0, 3, 1, 150, 0), rep(37, 10))) {
    parts <- expect_like_lm(formulas, data, in_pieces(data, sizes))
    expect_equal(numeric_columns(parts), whole, tolerance = 1e-10)
  }
  expect_like_lm(formulas, data, partitions(split(data, data$g)[4:1], identity))
})

test_that("weights, subsets and missing values apply to every model", {
  data <- partition_data()
  data$w[c(1:3, 50)] <- 0
  data$x[c(4, 200)] <- NA
  data$g[300] <- " "
  formulas <- list(y ~ z, y ~ x + g)
  expect_message(
    found <- compare_models(
      formulas, data = in_pieces(data), weights = w, subset = z < 2 & k < 9, diagnose = FALSE
    ),
    "Dropped 3 of"
  )
  kept <- data[-c(4, 200, 300), ]
  expect_scores_of(found, list(lm(y ~ z, kept, k < 9, w), lm(y ~ x + g, kept, k < 9, w)))
})

test_that("types guessed partition by partition are reconciled", {
  data <- partition_data()
  data$k <- data$k * 100000L
  data$x[1:3] <- NA
  pieces <- cut_rows(data)
  pieces$part1 <- data.frame()
  pieces$part2$x <- NA
  pieces$part4 <- transform(pieces$part4, k = as.double(k), g = factor(g))[rev(names(data))]
  formulas <- list(y ~ splines::ns(x, 1) + g + factor(pmin(k, 300000L)))
  suppressMessages(expect_like_lm(formulas, data, partitions(pieces, identity)))
})

test_that("hard fits keep their accuracy and their flags", {
  data <- transform(partition_data(), twice = 2 * x, lone = seq_along(x) == 7)
  data$close <- 1e3 * data$x + 1e-5 * data$y
  cases <- list(list(close ~ x, close ~ x + z), list(y ~ x + twice, y ~ lone, y ~ close + x))
  for (formulas in cases) {
    whole <- compare_models(formulas, data = data, diagnose = FALSE)
    parts <- compare_models(formulas, data = in_pieces(data), diagnose = FALSE)
    expect_equal(parts$rss / whole$rss, rep(1, length(formulas)), tolerance = 1e-11)
    expect_equal(numeric_columns(parts), numeric_columns(whole), tolerance = 1e-6)
    expect_identical(parts$flags, whole$flags)
  }
  exact <- compare_models(twice ~ x, data = in_pieces(data), diagnose = FALSE)
  expect_match(exact$flags, "exact fit")
})

test_that("two passes suffice unless a basis or a missing level needs more", {
  pieces <- cut_rows(partition_data(), c(100, 100))
  count_reads <- function(run) {
    reads <- c(-1, 0, 0)
    run(partitions(1:3, function(i) {
      reads[i] <<- reads[i] + 1
      pieces[[i]]
    }))
    reads
  }
  comparing <- function(formula) function(data) compare_models(formula, data = data)
  expect_equal(count_reads(comparing(y ~ log(x) + flag + factor(k > 1))), c(2, 2, 2))
  expect_equal(count_reads(comparing(y ~ g)), c(3, 3, 2))
  expect_equal(count_reads(comparing(y ~ poly(x, 2) + splines::ns(z, 3))), c(3, 3, 3))
  expect_equal(count_reads(function(data) best_subsets(y ~ x + z + flag, data)), c(2, 2, 2))
})

test_that("searches find what they find in memory", {
  data <- partition_data()
  parts <- partitions(cut_rows(data), identity, sample_size = 100)
  for (full in list(y ~ x * g + poly(z, 2) + w + flag, y ~ 0 + g + flag + x)) {
    whole <- best_subsets(full, data, diagnose = FALSE)
    found <- best_subsets(full, parts, diagnose = FALSE)
    expect_identical(found$formula, whole$formula)
    expect_equal(numeric_columns(found), numeric_columns(whole), tolerance = 1e-9)
    expect_equal(formula(stepwise(full, parts)), formula(stepwise(full, data)), ignore_attr = TRUE)
  }
})

test_that("the extreme rows are those of all the data", {
  data <- partition_data(2000)
  data$y[1500] <- 60
  data$x[2] <- NA
  parts <- partitions(cut_rows(data), identity, sample_size = 100)
  found <- suppressMessages(compare_models(list(m = y ~ x + z), data = parts, weights = w))
  fit <- lm(y ~ x + z, data, weights = w)
  extremes <- comparison_state(found)$extra$extremes
  first <- c(part2 = 0, part3 = 3, part4 = 4, part6 = 154)
  rows <- as.character(first[extremes$partition] + extremes$row)
  leading <- function(x) names(sort(-abs(x)))[1:5]
  expect_identical(rows, c(leading(rstudent(fit)), leading(cooks.distance(fit))))
  expect_equal(extremes$studentized, unname(rstudent(fit)[rows]))
  expect_equal(extremes$cooks, unname(cooks.distance(fit)[rows]))
  printed <- paste(capture.output(print(found)), collapse = " ")
  expect_match(printed, "all 1,999 rows in 6 partitions.*sample of 100 rows")
  expect_match(printed, "row 1346 of partition part6")
})

test_that("the sample is bounded and even, and shows curves and serial patterns", {
  withr::local_seed(1)
  data <- data.frame(x = runif(40000), hour = 1:40)
  data$y <- 30 * data$x^2 + as.numeric(arima.sim(list(ar = 0.7), 40000))
  seed <- .Random.seed
  parts <- partitions(cut_rows(data, c(4000, 12000)), identity, sample_size = 4000)
  found <- compare_models(list(y ~ x + hour, y ~ poly(x, 2)), data = parts)
  expect_identical(.Random.seed, seed)
  set <- comparison_state(found)$set
  shares <- table(sub(":.*", "", model_row_names(set, 1L)))
  expect_equal(sum(shares), 4000)
  expect_equal(as.vector(shares), c(400, 1200, 2400), tolerance = 0.05)
  expect_setequal(model_variables(set, 1L)$hour, 1:40)
  expect_match(found$flags[1], "curvature")
  expect_identical(found$flags[2], "serial")
  expect_s3_class(autoplot(found), "ggplot")
  expect_lt(max(vapply(set$pool, NROW, 0)), 4001)
})

test_that("levels that the sample misses or holds once raise no flag", {
  data <- partition_data(3000)
  data$rare <- factor(c(rep(1:60, 10), rep(0, 2400)))[order(sin(1:3000))]
  parts <- partitions(cut_rows(data), identity, sample_size = 250)
  found <- compare_models(y ~ x + I(z^2) + g + rare, data = parts)
  counts <- table(model_variables(comparison_state(found)$set, 1L)$rare)
  expect_true(all(0:1 %in% counts))
  expect_identical(found$flags, "")
  expect_s3_class(autoplot(found), "ggplot")
})

test_that("what needs every row says so", {
  parts <- in_pieces(partition_data())
  found <- compare_models(list(a = y ~ x, b = y ~ x + z), data = parts)
  refused <- function(expr) expect_error(expr, "partitions", class = "lmvet_bad_input")
  refused(get_model(found, "a"))
  refused(suggest_revisions(found))
  refused(deletion_sensitivity(found))
  refused(fit_ols(y ~ x, parts))
  refused(selection_stability(best_subsets(y ~ x + z, parts)))
  expect_error(compare_models(y ~ x, log(y) ~ x, data = parts), class = "lmvet_incomparable")
})

test_that("a bad partition is named", {
  pieces <- cut_rows(partition_data(), c(100, 100))
  names(pieces)[2] <- "{odd}"
  expect_named_error <- function(change, pattern, formula = y ~ x + g) {
    parts <- partitions(rlang::set_names(names(pieces)), function(name) {
      if (name == "{odd}") change(pieces[[name]]) else pieces[[name]]
    })
    error <- expect_error(compare_models(formula, data = parts), pattern, class = "lmvet_bad_input")
    expect_match(conditionMessage(error), "{odd}", fixed = TRUE)
  }
  later <- function(change) {
    reads <- 0
    function(piece) if ((reads <<- reads + 1) > 1) change(piece) else piece
  }
  expect_named_error(function(piece) stop("disk {gone}"), "disk")
  expect_named_error(function(piece) NULL, "data frame")
  expect_named_error(function(piece) piece["y"], "lacks")
  expect_named_error(function(piece) cbind(piece, new = 1), "new", y ~ .)
  expect_named_error(function(piece) transform(piece, x = "a"), "text here")
  expect_named_error(function(piece) transform(piece, x = Inf), "not finite")
  expect_named_error(later(function(piece) piece[-1, ]), "changed")
  expect_named_error(later(function(piece) piece[0, ]), "changed")
  expect_named_error(later(function(piece) transform(piece, x = rev(x))), "changed")
  expect_named_error(later(function(piece) transform(piece, g = rev(g))), "changed")
  expect_named_error(later(function(piece) transform(piece, g = "z")), "changed")
})

test_that("rows may come back in another order, as from a database", {
  data <- partition_data()
  expect_like_lm(list(y ~ x + g), data, partitions(cut_rows(data), function(piece) {
    piece[sample(nrow(piece)), ]
  }))
})

test_that("data with nothing to fit are refused", {
  data <- partition_data()
  refused <- function(pattern, data, ...) {
    parts <- partitions(list(data, data), identity)
    expect_error(compare_models(y ~ x + g, data = parts, ...), pattern, class = "lmvet_bad_input")
  }
  refused("any rows", data[0, ])
  refused("complete", transform(data, x = NA))
  refused("one level", transform(data, g = "a"))
  refused("read as text", transform(data, x = as.character(x)))
  refused("not a column", data[c("y", "g")])
  refused("leaves no rows", data, subset = z > 1)
  refused("TRUE or FALSE", data, subset = k)
  refused("Every weight", data, weights = 0 * w)
  refused("negative", data, weights = -w)
})

test_that("many wide candidates are scored in several batches and slabs", {
  data <- partition_data(6000)
  formulas <- lapply(1:64, function(i) eval(bquote(y ~ g + sin(.(i) * x))))
  found <- compare_models(formulas, data = in_pieces(data), weights = w, diagnose = FALSE)
  whole <- compare_models(formulas, data = data, weights = w, diagnose = FALSE)
  expect_equal(numeric_columns(found), numeric_columns(whole), tolerance = 1e-9)
})

test_that("dates, ordered factors, odd names and weightless levels act as in memory", {
  data <- transform(
    partition_data(), day = as.Date("2024-01-01") + 20 * k, grade = ordered(pmin(k, 3)),
    w = w * (g != "a")
  )
  data[["my {x}"]] <- data$x
  data$block <- cbind(data$x, data$z)
  formulas <- list(
    y ~ day + grade, y ~ months(day) + I(grade > "1"), y ~ `my {x}` + log(`my {x}`), y ~ block + g,
    y ~ x + z + g - g
  )
  found <- compare_models(formulas, data = in_pieces(data), weights = w)
  whole <- compare_models(formulas, data = data, weights = w)
  expect_equal(numeric_columns(found), numeric_columns(whole), tolerance = 1e-9)
  expect_identical(found$flags, whole$flags)
})
