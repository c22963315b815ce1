# Writes made-up specimens, and what R makes of them: Rscript make.R
# The files here are from R 4.5.3 and vegan 2.7.5.
suppressMessages(library(vegan))
set.seed(1)
site <- rep(1:9, c(3, 5, 4, 6, 4, 5, 3, 6, 4))
n <- length(site)
fish <- data.frame(
  stock = c("north", "south", "west")[(site + 2) %/% 3], site = paste0("s", site),
  sex = sample(c("f", "m"), n, TRUE), length = round(25 + site + rnorm(n), 1),
  pen = paste0("p", rep(1:10, each = 4)), diet = rep(c("lean", "rich"), each = 20),
  fin = rep(c("left", "left", "right", "right"), 10), stringsAsFactors = TRUE)
x <- matrix(rnorm(n * 6), n) + matrix(rnorm(9 * 6), 9)[site, ] / 2 + fish$length %o% rnorm(6) / 4
x <- round(x, 3)
colnames(x) <- paste0("x", 1:6)
write.csv(cbind(fish, x), "fish.csv", row.names = FALSE, quote = FALSE)

exact <- function(table, file) {
  write.csv(format(table, digits = 15, trim = TRUE), file, row.names = FALSE, quote = FALSE)
}
formulas <- c("stock", "length + stock", "stock + length", "log(length) * stock + sex",
              "stock * sex", "length + stock / site", "sex + length + I(length^2)")
found <- NULL
for (distance in c("euclidean", "manhattan")) for (formula in formulas) {
  d <- dist(x, distance)
  fit <- adonis2(as.formula(paste("d ~", formula)), fish, by = "terms", permutations = 19999)
  found <- rbind(found, data.frame(distance, formula, term = rownames(fit), df = fit$Df,
                                   ss = fit$SumOfSqs, r2 = fit$R2, f = fit$F, p = fit$`Pr(>F)`))
}
exact(found, "adonis2.csv")

# A Procrustes ANOVA adds up the mean squares of the coordinates.
squares <- function(right) {
  rowSums(apply(x, 2, function(y) anova(lm(as.formula(paste("y ~", right)), fish))$`Mean Sq`))
}
nested <- squares("diet + pen")
sides <- squares("pen * fin")
spread <- betadisper(dist(x), fish$stock, type = "centroid", bias.adjust = TRUE)
values <- c(
  adjusted_r2 = RsquareAdj(rda(x ~ length + stock, fish))$adj.r.squared,
  diet_over_pens_f = nested[1] / nested[2], disparity_f = anova(spread)$`F value`[1],
  individual_f = sides[1] / sides[3], directional_f = sides[2] / sides[3],
  fluctuating_f = sides[3] / sides[4])
exact(data.frame(name = names(values), value = values), "values.csv")
