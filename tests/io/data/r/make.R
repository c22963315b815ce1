# Writes the R files beside it: Rscript make.R
ring <- function(a, b, n=12) { t <- (0:(n-1))*2*pi/n; cbind(x=a*cos(t), y=b*sin(t)) }
coo <- list(oak1=ring(4,2), oak2=ring(4,2.5,16), elm1=ring(3,1))
fac <- structure(list(type=factor(c("oak","oak","elm")), site=c("n",NA,"s"), mm=c(.5,.5,2)), class=c("tbl_df","tbl","data.frame"), row.names=c(NA,-3L))
leaves <- structure(list(coo=coo, fac=fac, ldk=list(c(1,7),c(1,9),c(1,7))), class=c("Out","Coo"))
note <- "text"; f <- function(x) x
save(leaves, note, f, file="momocs.rda", compress="xz")
a <- array(c(ring(4,2), ring(4,3), ring(5,1)), c(12,2,3), dimnames=list(NULL, c("x","y"), c("a","b","c")))
saveRDS(a, "array.rds")
saveRDS(data.frame(id=factor(rep(c("a","b"), each=12)), rbind(ring(4,2), ring(4,3))), "frame.rds")
saveRDS(list(a=ring(4,2), b=unname(ring(4,3))), "list.rds", compress="bzip2")
e <- list2env(list(coo=coo, fac=data.frame(), ldk=list())); class(e) <- c("Opn","Coo"); saveRDS(e, "environment.rds")
