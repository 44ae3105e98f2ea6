# A plan tells a worker how to turn a partition into a model set. It holds no rows and no
# environment of the user's:
#
#   prototype    the columns in use, with no rows
#   all_columns  every column's name, when a formula has a dot
#   coded        the columns whose factor codes are used, so that their levels must not vary
#   expressions  one for each position of the pool, with its `names` and `roles`
#   subset       the position of the subset's expression, or 0
#   models       as in a model set
#   layout       for each position, the attributes of its factor, once all levels are known
#   options      those of this session that shape a design

plan_partitions <- function(terms, prototype, weights, subset, has_dot) {
  plan <- list(nodes = list(), names = character())
  add <- function(expr, env, name = deparse1(expr, backtick = is.call(expr))) {
    node <- row_wise(expr, env, prototype)
    if (is.null(node)) return(0L)
    twins <- which(plan$names == name)
    id <- Find(function(j) identical(plan$nodes[[j]], node), twins) %||% (length(plan$nodes) + 1L)
    plan$nodes[[id]] <<- node
    plan$names[[id]] <<- name
    stats::setNames(id, name)
  }
  add_argument <- function(quosure, name) {
    if (is.null(quosure)) return(0L)
    unname(add(rlang::quo_squash(quosure), rlang::quo_get_env(quosure), paste0("(", name, ")")))
  }
  ids <- lapply(terms, function(x) unlist(lapply(term_variables(x), add, environment(x))))
  check_same_response(ids, plan$names)
  roles <- variable_roles(terms, ids, length(plan$nodes))
  weights <- add_argument(weights, "weights")
  roles[weights] <- "weights"
  plan$models <- Map(function(terms, ids) {
    offsets <- term_variables(terms)[attr(terms, "offset")]
    total <- Reduce(function(a, b) call("+", a, b), offsets)
    offset <- unname(add(total, environment(terms)))
    environment(terms) <- baseenv()
    list(terms = terms, variables = ids, weights = weights, offset = offset)
  }, terms, ids)
  roles[setdiff(seq_along(plan$nodes), seq_along(roles))] <- "offset"
  subset <- add_argument(subset, "subset")
  roles[subset] <- "unused"

  expressions <- lapply(plan$nodes, `[[`, "expr")
  used <- unique(unlist(lapply(expressions, all.vars)))
  check_unambiguous(used, prototype)
  list(
    prototype = prototype[used], all_columns = if (has_dot) names(prototype),
    coded = unique(node_field(plan$nodes, "coded")), expressions = expressions,
    names = plan$names, roles = roles, subset = subset, models = plan$models,
    options = list(contrasts = getOption("contrasts"), lmvet.max_columns = max_columns())
  )
}

term_variables <- function(terms) {
  as.vector(attr(terms, "variables"), "list")[-1L]
}

check_same_response <- function(ids, names) {
  responses <- names[unique(vapply(ids, `[[`, 0L, 1L))]
  if (length(responses) > 1L) {
    abort_incomparable(c(
      "The models have different responses: {.code {responses}}.",
      i = "With {.fn partitions}, every formula needs the same left-hand side."
    ))
  }
}

# The columns with no rows, from the first partitions that show the types of those `wanted`.
read_prototype <- function(data, wanted) {
  prototype <- NULL
  for (index in seq_along(data$labels)) {
    found <- fold_partitions(
      data, "Reading columns", describe_columns, function(total) list(),
      function(total, result, index) result, NULL, index
    )
    prototype <- prototype %||% found
    unknown <- vapply(prototype, is.null, NA)
    known_now <- intersect(names(prototype)[unknown], names(found))
    prototype[known_now] <- found[known_now]
    unknown <- vapply(prototype, is.null, NA) & (names(prototype) %in% wanted | "." %in% wanted)
    if (!is.null(prototype) && !any(unknown)) break
  }
  if (is.null(prototype)) abort_bad_input("None of the partitions has any rows.")
  lapply(prototype, `%||%`, logical())
}

describe_columns <- function(frame, ...) {
  if (nrow(frame) == 0L) return(NULL)
  columns <- data_columns(frame)
  lapply(columns, function(x) if (!is_blank(x)) take_rows(x, integer()))
}

# Readers give the type logical to a column with no values.
is_blank <- function(x) {
  is.logical(x) && is.na(x[1L]) && all(is.na(x))
}
