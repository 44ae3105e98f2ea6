is_partitioned <- function(x) {
  isTRUE(attr(x, "lmvet", exact = TRUE)$extra$partitioned)
}

# A comparison made from partitions keeps only a sample of the rows, which must not pass for all
# of them. `what` is plain text that starts a sentence, such as "`get_model()`".
refuse_partitioned <- function(x, what) {
  if (!inherits(x, "lmvet_partitions") && !is_partitioned(x)) return(invisible(x))
  abort_bad_input(c(
    "{what} does not work on partitions, because it needs every row in memory.",
    i = "Use it on a data frame that fits in memory, such as one partition or a sample."
  ))
}
