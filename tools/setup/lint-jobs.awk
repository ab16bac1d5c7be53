# Reads the files to lint, and then each compiled source or batch with the files that it includes. Prints a line for each
# run of clang-tidy: its sources between commas, and then their headers. A batch reads its headers only once.
FILENAME == ARGV[1] { wanted[$0]; next }

{
    sources = headers = ""
    for (i = 1; i <= NF; ++i) {
        if ($i !~ /\.c(pp|xx)$/) headers = headers " " $i
        else if ($i in wanted) sources = sources ? sources "," $i : $i
    }
    if (!sources) next
    # Under Clang, doctest names its cases by their lines, so two files of tests would clash.
    if ($1 !~ /_tests\.dir\//) {
        print sources headers
        next
    }
    count = split(sources, each, ",")
    for (i = 1; i <= count; ++i) print each[i] headers
}
