# Prints tests/fixtures/regressions.csv: R's fits of examples/survey/survey.csv, under our names.
# Needs the packages MASS and ordinal.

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
