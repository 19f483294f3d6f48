# Write senate.csv. Needs R and its package pscl 1.5.5 (Debian: r-cran-pscl).
# Run from the top of the repository: Rscript data/derive/senate.R

data(s109, package = "pscl")
codes <- s109$votes[-1, ] # the first row is the President
members <- s109$legis.data[-1, ]

votes <- ifelse(codes >= 1 & codes <= 3, 1, ifelse(codes >= 4 & codes <= 6, -1, NA))
parties <- c(D = "Democrat", R = "Republican", Indep = "Independent")
table <- data.frame(
  senator = rownames(codes),
  party = parties[as.character(members$party)],
  state = members$state,
  votes,
  check.names = FALSE,
  row.names = NULL
)
write.csv(table, "data/senate.csv", row.names = FALSE, quote = FALSE, na = "")
