# Writes LISTED_KERNEL(name) to OUTPUT for each kernel in INPUT, which is preprocessed source.
file(READ ${INPUT} source)
string(REGEX MATCHALL "IS_A_KERNEL[ \n]+void[ \n]+[A-Za-z0-9_]+" kernels "${source}")
list(TRANSFORM kernels REPLACE ".*[ \n]([A-Za-z0-9_]+)$" "LISTED_KERNEL(\\1)\n")
file(WRITE ${OUTPUT} "" ${kernels})
