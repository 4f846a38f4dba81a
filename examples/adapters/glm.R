# R's glm.fit at its defaults, for `purelr conform`. Needs jsonlite.
problem <- jsonlite::fromJSON(file("stdin"))
reply <- function(...) {
  cat(jsonlite::toJSON(list(...), digits = I(17)))
  quit()
}
if (problem$l1 + problem$l2 > 0) reply(unsupported = jsonlite::unbox("penalties"))
X <- if (problem$intercept) cbind(1, problem$X) else problem$X
saturated <- FALSE
fit <- withCallingHandlers(
  glm.fit(X, problem$y, problem$weights, offset = problem$offset, family = binomial()),
  warning = function(w) {
    # This warning is R's only sign of separation.
    saturated <<- saturated || grepl("numerically 0 or 1", conditionMessage(w))
    invokeRestart("muffleWarning")
  }
)
if (anyNA(fit$coefficients)) reply(verdict = jsonlite::unbox("rank_deficient"))
if (saturated) reply(verdict = jsonlite::unbox("separated"))
reply(params = unname(fit$coefficients))
