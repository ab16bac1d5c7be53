# Reads the files to lint, each compiled source with its headers, and the batches. Prints a line for each run of
# clang-tidy: its sources between commas, and then their headers.
FILENAME == ARGV[1] { wanted[$0]; next }

FILENAME == ARGV[2] && $1 in wanted { inputs[$1] = $0; next }

# The build itself compiles a few targets as one file.
FILENAME == ARGV[2] && $1 ~ /\/Unity\// {
    for (i = 2; i <= NF; ++i) if ($i ~ /\.cpp$/ && $i in wanted) { print; next }
}

FILENAME == ARGV[3] {
    sources = headers = ""
    split("", listed)
    for (i = 1; i <= NF; ++i) {
        if (!($i in inputs)) continue
        sources = sources ? sources "," $i : $i
        count = split(inputs[$i], files, " ")
        for (j = 2; j <= count; ++j) if (!(files[j] in listed)) { listed[files[j]]; headers = headers " " files[j] }
        delete inputs[$i]
    }
    if (sources) print sources headers
}

END { for (source in inputs) print inputs[source] }
