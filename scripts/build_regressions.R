# Prints tests/fixtures/regressions.csv: R's fits of examples/survey/survey.csv, under our names.
# Writes the further fits in tests/fixtures/ordinal. Needs the packages MASS and ordinal.

library(ordinal)
library(splines)

survey <- read.csv("examples/survey/survey.csv", stringsAsFactors = TRUE)
survey$rating <- ordered(survey$rating, c("poor", "fair", "good", "excellent"))
survey$insurance <- relevel(survey$insurance, "public")
cuts <- c("poor|fair", "fair|good", "good|excellent")

figures <- function(source, keys, fit) {
  table <- coef(summary(fit))
  term <- gsub("(sex|insurance)", "\\1=", rownames(table))
  # clm adds a nominal effect to the threshold, where we add a free one to the score.
  parts <- strsplit(term, ".", fixed = TRUE)
  cut <- sapply(parts, `[`, 1)
  column <- sapply(parts, `[`, 2)
  is_free <- !is.na(column) & column != "(Intercept)"
  data.frame(
    source, keys,
    term = ifelse(is_free, paste0(column, "@", match(cut, cuts)), cut),
    estimate = signif(ifelse(is_free, -1, 1) * table[, 1], 7),
    se = signif(table[, 2], 7),
    log_likelihood = signif(as.numeric(logLik(fit)), 10)
  )
}

all <- list()
for (link in c("logit", "probit", "cloglog", "loglog")) {
  polr <- MASS::polr(rating ~ age + sex + insurance + wait, survey, Hess = TRUE,
    method = sub("logit", "logistic", link),
    control = list(reltol = 1e-14, ndeps = rep(1e-5, 8))
  )
  plain <- ordinal::clm(rating ~ age + sex + insurance + wait, data = survey, link = link)
  free <- ordinal::clm(rating ~ sex + wait, nominal = ~ age + insurance, data = survey, link = link)
  all <- c(all, list(
    figures("polr", paste("link:", link), polr),
    figures("clm", paste("link:", link), plain),
    figures("clm", paste0("link: ", link, ", free: [age, insurance]"), free)
  ))
}
products <- ordinal::clm(rating ~ age * sex * insurance + wait, data = survey)
all <- c(all, list(figures("clm", "interactions: [[age, sex, insurance]]", products)))
write.csv(do.call(rbind, all), stdout(), row.names = FALSE)

# Random intercepts, on two data sets of the package ordinal and on examples/trial.
save <- function(table, name) {
  write.csv(table, file.path("tests/fixtures/ordinal", name), row.names = FALSE, quote = FALSE)
}
save(ordinal::wine[c("judge", "temp", "contact", "rating")], "wine.csv")
soup <- aggregate(list(n = rep(1, 1847)), ordinal::soup[c("RESP", "PROD", "DAY", "SURENESS")], sum)
save(soup, "soup.csv")
trial <- read.csv("examples/trial/trial.csv", stringsAsFactors = TRUE)
trial$severity <- ordered(trial$severity, c("none", "mild", "moderate", "severe"))
trial$drug <- relevel(trial$drug, "placebo")

our_names <- function(names) {
  names <- gsub("ns\\((\\w+), \\d\\)(\\d)", "\\1 (spline \\2)", names)
  gsub("(temp|contact|PROD|DAY|drug|sex|insurance)", "\\1=", names)
}
mixed <- function(data, fit, link = "logit") {
  table <- coef(summary(fit))
  sd <- fit$ST[[1]][1]
  # With quadrature, clmm's last parameter is the log of the sd.
  data.frame(
    data, link, term = c(our_names(rownames(table)), "random_sd"),
    estimate = signif(c(table[, 1], sd), 6),
    se = signif(c(table[, 2], sd * sqrt(tail(diag(vcov(fit)), 1))), 6),
    log_likelihood = signif(as.numeric(logLik(fit)), 8)
  )
}
all <- list()
# In ordinal 2022.11-16, clmm's cloglog is clm's loglog, and the other way round.
links <- c(logit = "logit", probit = "probit", cloglog = "loglog", loglog = "cloglog")
for (link in names(links)) {
  wine <- clmm(rating ~ temp + contact + (1 | judge), data = ordinal::wine, link = links[[link]], nAGQ = 10)
  all <- c(all, list(mixed("wine", wine, link)))
}
soup <- clmm(SURENESS ~ PROD + DAY + (1 | RESP), data = ordinal::soup, nAGQ = 10)
visits <- clmm(severity ~ age + drug * ns(week, 2) + (1 | patient), data = trial, nAGQ = 10)
save(do.call(rbind, c(all, list(mixed("soup", soup), mixed("trial", visits)))), "clmm.csv")

# A spline that interacts: its coefficients, joint tests, and margins by the delta method.
complete <- na.omit(survey)
fit <- clm(rating ~ ns(age, 3) * sex + insurance + wait, data = complete)
table <- coef(summary(fit))
save(data.frame(
  term = our_names(rownames(table)), estimate = signif(table[, 1], 7), se = signif(table[, 2], 7)
), "spline.csv")

wald <- function(term, fit, pattern) {
  own <- grep(pattern, names(coef(fit)))
  chi2 <- coef(fit)[own] %*% solve(vcov(fit)[own, own], coef(fit)[own])
  data.frame(term, chi2 = signif(drop(chi2), 7), df = length(own))
}
# The same model, with a straight line in place of one basis function.
complete$bend <- ns(complete$age, 3)[, 1:2]
bent <- clm(rating ~ (I(age / 50) + bend) * sex + insurance + wait, data = complete)
save(rbind(
  wald("age", fit, "age"), wald("age (nonlinear)", bent, "bend"), wald("sex", fit, "sex"),
  wald("insurance", fit, "insurance"), wald("wait", fit, "wait"), wald("age:sex", fit, ":")
), "terms.csv")

margin <- function(column, value) {
  rows <- complete[c("age", "sex", "insurance", "wait")]
  rows[[column]][] <- value
  means <- function(parameters) {
    fit$coefficients[] <- parameters
    fit$alpha[] <- parameters[1:3]
    fit$beta[] <- parameters[-(1:3)]
    colMeans(predict(fit, rows)$fit)
  }
  p <- means(coef(fit))
  gradient <- numDeriv::jacobian(means, coef(fit), method.args = list(r = 2))
  reach <- qnorm(0.975) * sqrt(diag(gradient %*% vcov(fit) %*% t(gradient))) / (p * (1 - p))
  ends <- plogis(qlogis(p) + cbind(low = -reach, high = reach))
  data.frame(column, value, label = names(p), signif(cbind(probability = p, ends), 6))
}
save(rbind(
  margin("age", 52), margin("sex", "male"), margin("insurance", "uninsured"), margin("wait", 15)
), "margins.csv")
