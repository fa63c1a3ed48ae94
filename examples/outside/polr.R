# Cumulative link models by MASS::polr. rankbench runs: Rscript polr.R TRAIN TEST OUT PARAMS
paths <- commandArgs(trailingOnly = TRUE)
train <- read.csv(paths[1])
test <- read.csv(paths[2])

# Base R reads no JSON. With jsonlite, this is jsonlite::fromJSON(paths[4])$method.
params <- readLines(paths[4], warn = FALSE)
method <- regmatches(params, regexec('"method": *"([a-z]+)"', params))[[1]][2]
if (is.na(method)) method <- "logistic"

features <- setdiff(names(train), c("weight", "group", "y"))
weight <- if ("weight" %in% names(train)) train$weight else rep(1, nrow(train))
train$y <- ordered(train$y)

# Every category has an indicator, so some columns are sums of others; polr needs them gone.
design <- qr(cbind(1, as.matrix(train[features])))
features <- features[design$pivot[seq_len(design$rank)][-1] - 1]

# Its own start, from a logistic regression, fails where that separates the rows.
shares <- head(cumsum(tapply(weight, train$y, sum)), -1) / sum(weight)
start <- c(rep(0, length(features)), qnorm(shares))
model <- MASS::polr(
  reformulate(features, "y"), train,
  weights = weight, start = start, method = method
)

# A column for each rank that has training rows, named by its position.
p <- matrix(predict(model, test, type = "probs"), nrow(test))
colnames(p) <- paste0("p:", levels(train$y))
median <- apply(p, 1, function(row) which(cumsum(row) >= 0.5)[1])
write.csv(cbind(prediction = as.integer(levels(train$y))[median], p), paths[3], row.names = FALSE)
