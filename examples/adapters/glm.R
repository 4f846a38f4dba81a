# R's glm.fit, or with --glmnet that package, for `purelr conform`. Needs jsonlite.
# Pass --tight for a small tolerance.
tight <- "--tight" %in% commandArgs()

by_glm <- function(p) {
  if (p$l1 + p$l2 > 0) return(list(unsupported = "penalties"))
  X <- if (p$intercept) cbind(1, p$X) else p$X
  control <- if (tight) list(epsilon = 1e-12, maxit = 1000) else list()
  fit <- glm.fit(X, p$y, p$weights, offset = p$offset, family = binomial(), control = control)
  if (anyNA(fit$coefficients)) return(list(verdict = "rank_deficient"))
  list(params = I(unname(fit$coefficients)))
}

by_glmnet <- function(p) {
  strength <- p$l1 + p$l2
  # It needs two columns, and its manual advises a path of penalties down to the one wanted.
  path <- if (strength > 0) strength / sum(p$weights) * 2^(10:0) else c(2^-(0:10), 0)
  fit <- glmnet::glmnet(
    cbind(p$X, 0), cbind(1 - p$y, p$y), "binomial", p$weights, p$offset,
    alpha = if (strength > 0) p$l1 / strength else 0, lambda = path, standardize = FALSE,
    intercept = p$intercept, thresh = if (tight) 1e-20 else 1e-7, maxit = if (tight) 1e7 else 1e5
  )
  if (length(fit$lambda) < length(path)) return(list(verdict = "not_converged"))
  params <- head(unname(coef(fit)[, length(path)]), -1)
  list(params = I(if (p$intercept) params else params[-1]))
}

solve <- function(problem) {
  doubted <- FALSE
  reply <- tryCatch(
    withCallingHandlers(
      if ("--glmnet" %in% commandArgs()) by_glmnet(problem) else by_glm(problem),
      warning = function(w) {
        doubted <<- doubted || !grepl("non-integer", conditionMessage(w))
        message(conditionMessage(w))
        invokeRestart("muffleWarning")
      }
    ),
    error = function(e) {
      message(conditionMessage(e))
      list(verdict = "not_converged")
    }
  )
  if (doubted && !is.null(reply$params)) reply$verdict <- "not_converged"
  reply
}

input <- file("stdin", "r")
while (length(line <- readLines(input, 1, warn = FALSE))) {
  cat(jsonlite::toJSON(solve(jsonlite::fromJSON(line)), digits = I(17), auto_unbox = TRUE), "\n")
  flush(stdout())
}
