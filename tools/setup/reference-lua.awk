# Turns annotations for the Lua language server into a Markdown page, with a section for each class.

function escaped(text) {
    gsub(/[\\<>@#&%]/, "\\\\&", text)
    return text
}

function open_section(name) {
    if (!(name in sections)) order[++count] = name
    sections[name] = sections[name] ""
    current = name
}

function add(text) { sections[current] = sections[current] text }

function take_description(    text) {
    text = description
    description = ""
    return escaped(text)
}

# Splits "TYPE remark" into `type` and `remark`. A type has spaces only inside brackets, or after a comma or a colon.
function split_type(text,    at, depth, letter) {
    for (at = 1; at <= length(text); ++at) {
        letter = substr(text, at, 1)
        depth += (letter ~ /[(<{]/) - (letter ~ /[)>}]/)
        if (letter == " " && depth == 0 && substr(text, at - 1, 1) !~ /[,:]/) break
    }
    type = substr(text, 1, at - 1)
    gsub(/`|\|[A-Za-z0-9_.]+\.Fields/, "", type)
    remark = escaped(substr(text, at + 1))
}

function after_words(words,    text) {
    for (text = $0; words > 0; --words) sub(/^[^ ]+ */, "", text)
    return text
}

# What is defined as OWNER.NAME or OWNER:NAME goes to the class that the variable OWNER stands for.
function open_owner(name) {
    sub(/[.:][^.:]*$/, "", name)
    open_section(name in classOf ? classOf[name] : name)
}

BEGIN { open_section("xg") }

/^---@(class|alias) / {
    isHidden = $2 ~ /\.Fields$/ # the table that may stand for a struct, whose fields are listed already
    if (isHidden) next
    open_section($2)
    declared = $2
    add(take_description())
    if ($3 == ":" && $4 != "xg.Value") add(" It has all that `" $4 "` has.")
    if ($3 != ":" && $3 != "") add(" `" after_words(2) "`")
    add("\n\n")
    next
}
/^---@field / {
    split_type(after_words(2))
    if (!isHidden) add("- `" $2 ": " type "` " remark "\n")
    next
}
/^---\| / { add("`" $2 "`\n"); next }
/^---@param / {
    split_type(after_words(2))
    parameters = parameters (parameters == "" ? "" : ", ") $2 ": " type
    if (remark != "") remarks = remarks "\n- `" $2 "`: " remark
    next
}
/^---@return / {
    split_type(after_words(1))
    results = results (results == "" ? ": " : ", ") type
    next
}
/^---@/ { next }
/^---/ { description = description (description == "" ? "" : " ") substr($0, 4); next }

/^function / {
    name = substr($2, 1, index($2, "(") - 1)
    open_owner(name)
    add("\n```\n" name "(" parameters ")" results "\n```\n" take_description() "\n" remarks "\n")
    parameters = results = remarks = ""
    next
}
/ = \{\}$/ {
    if (declared != "") classOf[$1 == "local" ? $2 : $1] = declared
    if (declared != "" || $1 == "local") next
    open_section($1)
    add(take_description() "\n")
    next
}
/^xg\..* = / {
    name = $1
    sub(/,$/, "", name)
    open_owner(name)
    add("\n```\n" $0 "\n```\n" take_description() "\n")
}
/^$/ { declared = description = "" }

END {
    print "# Lua reference\n\n[TOC]\n"
    print "A module asks for a system with `self:Require(xg.Scenes)`. A parameter with `?` may be left out, and a table"
    print "may stand for a struct. There is also a reference for <a href=\"../index.html\">C++</a> and one for"
    print "<a href=\"../csharp/index.html\">C\\#</a>."
    for (place = 1; place <= count; ++place) print "\n## " order[place] "\n\n" sections[order[place]]
}
