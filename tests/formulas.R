# Writes data/formulas_r.json. Its input is JSON: `table`, from problems.formula_table, and `formulas`.
given <- jsonlite::fromJSON(file("stdin"))
table <- as.data.frame(given$table, check.names = FALSE)
plain <- function(names) gsub("`", "", gsub("factor\\((.)\\)", "\\1", names))
cases <- lapply(given$formulas, function(text) {
  formula <- as.formula(gsub("C(", "factor(", text, fixed = TRUE))
  rough <- glm(formula, binomial, table)  # A tight tolerance would hide dependent columns.
  kept <- !is.na(coef(rough))
  tight <- glm.control(1e-14)
  fit <- glm.fit(model.matrix(rough)[, kept, drop = FALSE], table$y, family = binomial(), control = tight)
  case <- list(
    formula = text, names = I(plain(names(kept)[kept])), dropped = I(plain(names(kept)[!kept])),
    params = I(unname(coef(fit))), fitted = unname(fit$fitted.values[1:3])
  )
  if (all(kept)) {
    tests <- drop1(glm(formula, binomial, table, control = tight), test = "LRT")[-1, ]
    case$tests <- unname(Map(list, plain(rownames(tests)), tests$Df, tests$LRT))
  }
  case
})
cat(jsonlite::toJSON(cases, auto_unbox = TRUE, digits = NA), "\n")
