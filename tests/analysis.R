# Writes tests/data/analysis_r.json: seeded data, and R's figures for them.
# Run it with sandwich, glmnet, logistf and jsonlite installed.
set.seed(1)
n <- 150
d <- data.frame(
  age = round(runif(n, 20, 70)), income = round(exp(rnorm(n, 10, 0.5))),
  race = sample(c("a", "b", "c"), n, TRUE), noise = round(rnorm(n), 2),
  w = round(runif(n, 0.5, 6), 1), base = round(rnorm(n, 0, 0.4), 2),
  site = sample(1:12, n, TRUE), fold = rep(1:5, 30)
)
d$y <- rbinom(n, 1, plogis(d$base + (d$age - 45) / 20 + log(d$income / 22000) + (d$race == "b")))
tight <- glm.control(1e-14, 100)
refit <- function(f) update(f, start = coef(f)) # So that its weights are of the final estimate.
model <- y ~ race * age + log(income) + I(noise^2) + age:sqrt(income)
f <- refit(glm(model, quasibinomial, d, weights = w, offset = base, control = tight))
plain <- refit(glm(y ~ race + age + noise, binomial, d, control = tight))

# Average effects by their definition, and their gradients by central differences.
X <- function(data) model.matrix(delete.response(terms(f)), data, xlev = f$xlevels)
mean_p <- function(b, data) weighted.mean(plogis(X(data) %*% b + d$base), d$w)
with_value <- function(name, value) { d[[name]] <- value; d }
slope <- function(g, h) (8 * (g(h) - g(-h)) - g(2 * h) + g(-2 * h)) / (12 * h)
by_level <- function(level) function(b) mean_p(b, with_value("race", level)) - mean_p(b, with_value("race", "a"))
by_number <- function(name, h) function(b) slope(function(t) mean_p(b, with_value(name, d[[name]] + t)), h)
effects <- list(by_level("b"), by_level("c"), by_number("age", 0.05), by_number("income", 10), by_number("noise", 0.01))
b <- coef(f)
effect_errors <- sapply(effects, function(effect) {
  steps <- 0.003 / apply(abs(X(d)), 2, max)
  g <- sapply(seq_along(b), function(j) slope(function(t) effect(b + t * (seq_along(b) == j)), steps[j]))
  sqrt(g %*% sandwich::sandwich(f) %*% g)
})
gap <- X(d[1, ]) - X(d[2, ])

p <- fitted(plain)
tenth <- cut(p, unique(quantile(p, 0:10 / 10)), include.lowest = TRUE)
observed <- xtabs(cbind(1 - d$y, d$y) ~ tenth)
expected <- xtabs(cbind(1 - p, p) ~ tenth)

columns <- model.matrix(~ race + age + income + noise, d)[, -1]
net <- function(alpha, penalties, intercept = TRUE) {
  cv <- glmnet::cv.glmnet(columns, d$y, d$w, d$base, lambda = penalties / sum(d$w), foldid = d$fold,
    family = "binomial", alpha = alpha, intercept = intercept, thresh = 1e-22, maxit = 1e7)
  list(losses = cv$cvm / 2, errors = cv$cvsd / 2, chosen = cv$lambda.min * sum(d$w),
    params = as.numeric(coef(cv, "lambda.min")))
}
share <- d$w / sum(d$w)
centred <- sweep(columns, 2, colSums(columns * share))
null <- glm(y ~ 1, quasibinomial, d, weights = w, offset = base, control = tight)
top <- max(abs(colSums(centred * d$w * (d$y - fitted(null))) / sqrt(colSums(centred^2 * share))))
apart <- glmnet::glmnet(columns, d$y, "binomial", alpha = 1 / 3, lambda = 6 / n, intercept = FALSE, thresh = 1e-22)

small <- transform(d[1:40, ], y = ifelse(race == "c", 1, y), w = round(w))
limits <- logistf::logistpl.control(1000, xconv = 1e-11, lconv = 1e-11)
firth <- logistf::logistf(y ~ race + noise + offset(base), small, weights = w, plcontrol = limits,
  control = logistf::logistf.control(1000, xconv = 1e-12, gconv = 1e-12, lconv = 1e-12))

jsonlite::write_json(digits = I(15), auto_unbox = TRUE, dataframe = "columns", path = "tests/data/analysis_r.json", list(
  data = d, params = unname(b), sampling = unname(sqrt(diag(sandwich::sandwich(f)))),
  clustered = unname(sqrt(diag(sandwich::vcovCL(f, d$site, type = "HC0")))),
  plain_clustered = unname(sqrt(diag(sandwich::vcovCL(plain, d$site, type = "HC0")))),
  cooks = unname(cooks.distance(f, dispersion = 1)),
  effects = sapply(effects, function(effect) effect(b)), effect_errors = effect_errors,
  contrast = c(gap %*% b + d$base[1] - d$base[2], sqrt(gap %*% sandwich::sandwich(f) %*% t(gap))),
  hosmer_lemeshow = sum((observed - expected)^2 / expected), tenths = as.numeric(tapply(p, tenth, mean)),
  l1 = net(1, top * 1e-3^(0:19 / 19)), l2 = net(0, 30 * sum(d$w) * 1e-6^(0:19 / 19)),
  no_intercept = as.numeric(coef(apart))[-1],
  firth = lapply(list(params = coef(firth), p = firth$prob, lower = firth$ci.lower, upper = firth$ci.upper), unname)
))
