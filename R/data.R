#' Study habits and final exam scores
#'
#' Two hundred students of one introductory course, for the Week 12 lab. Of the three candidates in
#' the example, the largest has the lowest AIC and the middle one is the sweet spot. Students with
#' a higher grade average also study more, so the slope of `study` shrinks when `prior_gpa` enters.
#'
#' @format A data frame with 200 rows and 6 columns:
#' \describe{
#'   \item{final}{Numeric. Final exam score, out of 100.}
#'   \item{study}{Numeric. Hours of study a week.}
#'   \item{prior_gpa}{Numeric. Grade point average before the course, out of 4.}
#'   \item{attend}{Numeric. Percentage of classes attended.}
#'   \item{format}{Factor. How the course was taken: `in_person`, `hybrid` or `online`.}
#'   \item{works}{Factor. Whether the student has a paid job: `no` or `yes`.}
#' }
#' @source A synthetic reconstruction: these are not real students. The seeded script
#'   `data-raw/studyhabits.R` in the package's repository shapes the rows so that the three models
#'   give the R-squared and adjusted R-squared that the course reports.
#' @family data sets
#' @examples
#' m1 <- lm(final ~ study, data = studyhabits)
#' m2 <- update(m1, . ~ . + prior_gpa)
#' m3 <- update(m2, . ~ . + attend + format + works)
#' compare_models(list(m1, m2, m3))
#' @docType data
#' @keywords datasets
#' @usage studyhabits
#' @name studyhabits
NULL

#' Yield of a chemical reaction by temperature
#'
#' Sixty runs in which yield rises with temperature and then levels off, for choosing the degree of
#' a polynomial. AIC falls sharply from the line to the quadratic, is barely lower for the cubic and
#' rises again at degree 8.
#'
#' @format A data frame with 60 rows, in the order of the runs, and 2 columns:
#' \describe{
#'   \item{yield}{Numeric. Percentage of the theoretical yield.}
#'   \item{temp}{Numeric. Temperature in degrees Celsius.}
#' }
#' @source A synthetic reconstruction: no experiment was run. The seeded script
#'   `data-raw/reaction.R` in the package's repository shapes the rows to give the order of AICs
#'   that the course describes.
#' @family data sets
#' @examples
#' compare_models(
#'   list(
#'     line = yield ~ temp,
#'     quadratic = yield ~ poly(temp, 2),
#'     cubic = yield ~ poly(temp, 3),
#'     degree_8 = yield ~ poly(temp, 8)
#'   ),
#'   data = reaction
#' )
#' @docType data
#' @keywords datasets
#' @usage reaction
#' @name reaction
NULL

#' Cost of motor insurance claims
#'
#' Twenty claims on which the model with the best score is still wrong. Models A, B and C in the
#' example leave residual sums of squares of 80, 50 and 40. B's residuals form a U, and C's extra
#' term does not remove it; the square of `speed` does.
#'
#' @format A data frame with 20 rows and 4 columns:
#' \describe{
#'   \item{cost}{Numeric. Amount paid, in thousands of dollars, to the cent.}
#'   \item{speed}{Numeric. Speed at impact, in kilometres an hour.}
#'   \item{value}{Numeric. Insured value of the vehicle, in thousands of dollars.}
#'   \item{age}{Numeric. Age of the vehicle in years.}
#' }
#' @source A synthetic reconstruction: these are not real claims. The seeded script
#'   `data-raw/claims.R` in the package's repository shapes the rows to give the sums of squares and
#'   the pattern of the course's worked example.
#' @family data sets
#' @examples
#' compare_models(
#'   list(A = cost ~ speed, B = cost ~ speed + value, C = cost ~ speed + value + age),
#'   data = claims
#' )
#' @docType data
#' @keywords datasets
#' @usage claims
#' @name claims
NULL

#' Yearly repair cost of machines
#'
#' Forty machines on which a term chosen from the residuals does more than a term added in hope.
#' Models A, B and D in the example leave residual sums of squares of 120, 100 and 70. The residuals
#' of A and B curve against `age`; those of D do not, and no single row drives its gain.
#'
#' @format A data frame with 40 rows and 3 columns:
#' \describe{
#'   \item{cost}{Numeric. Repair cost over one year, in hundreds of dollars, to the cent.}
#'   \item{age}{Numeric. Age of the machine in years.}
#'   \item{hours}{Numeric. Hours of use a week.}
#' }
#' @source A synthetic reconstruction: these are not real machines. The seeded script
#'   `data-raw/repairs.R` in the package's repository shapes the rows to give the sums of squares
#'   and the pattern of the course's worked example.
#' @family data sets
#' @examples
#' compare_models(
#'   list(A = cost ~ age, B = cost ~ age + hours, D = cost ~ age + I(age^2)),
#'   data = repairs
#' )
#' @docType data
#' @keywords datasets
#' @usage repairs
#' @name repairs
NULL

#' Maize yield of field plots
#'
#' Thirty plots, one of which needs a closer look. Models A and B in the example leave residual sums
#' of squares of 90 and 70. In both, plot `P17` has high leverage and a large residual: it received
#' by far the most nitrogen and yielded little.
#'
#' @format A data frame with 30 rows, named `P01` to `P30`, and 3 columns:
#' \describe{
#'   \item{yield}{Numeric. Grain harvested, in tonnes a hectare.}
#'   \item{nitrogen}{Numeric. Nitrogen applied, in kilograms a hectare.}
#'   \item{moisture}{Numeric. Soil water at sowing, as a percentage of volume.}
#' }
#' @source A synthetic reconstruction: no trial was run. The seeded script `data-raw/field_plots.R`
#'   in the package's repository shapes the rows to give the sums of squares and the odd plot of the
#'   course's worked example.
#' @family data sets
#' @examples
#' compare_models(
#'   list(A = yield ~ nitrogen, B = yield ~ nitrogen + moisture),
#'   data = field_plots
#' )
#' @docType data
#' @keywords datasets
#' @usage field_plots
#' @name field_plots
NULL
