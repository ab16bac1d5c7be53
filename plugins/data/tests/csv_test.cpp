#include "test.h"
#include "weapon.h"

#include <xg/base/replace.h>
#include <xg/data/csv.h>
#include <xg/platform/code_page.h>

using namespace xg;
using namespace armoury;

namespace {

/// The rows as JSON, or the error.
template <class Row = Weapon>
String Read(StringView csv, const CsvOptions& options = {}) {
    const Result<Array<Row>> rows = FromCsv<Row>(csv, options);
    return rows ? *ToJson(*rows, {.omitDefaults = true, .compact = true}) : String(rows.Message());
}

String Untyped(StringView csv, const CsvOptions& options = {}) {
    const Result<String> json = CsvToJson(csv, options);
    return json ? *ToJson(RawJson{*json}, {.compact = true}) : String(json.Message());
}

/// Of text in the first 256 code points.
std::string Utf16(std::string_view latin, bool bigEndian) {
    std::string bytes = bigEndian ? "\xFE\xFF" : "\xFF\xFE";
    for (const char c : latin) bytes += bigEndian ? std::string{'\0', c} : std::string{c, '\0'};
    return bytes;
}

} // namespace

TEST_CASE("a table gives the same rows however it was saved") {
    const String expected = *ToJson(Array<Weapon>{{"Épée, \"old\"\nand long", 1200, 0.5, true, Reach::LongRange},
                                                  {"Bow", 7, 2500.25, false, Reach::Melee}},
                                    {.omitDefaults = true, .compact = true});
    const std::string cell = "\"Épée, \"\"old\"\"\nand long\"", latin = "\"\xC9p\xE9\x65, \"\"old\"\"\r\nand long\"";
    const std::string plain =
        "name,maxDamage,speed,magic,reach\n" + cell + ",1200,0.5,true,LongRange\nBow,7,2500.25,false,Melee\n";
    const std::string tabs = "name\tmaxDamage\tspeed\tmagic\treach\r\n" + latin +
                             "\t1200\t0,5\tVRAI\tLongRange\r\nBow\t7\t2\xA0\x35\x30\x30,25\tFAUX\t\r\n";
    const std::string forms[] = {
        plain,
        "\xEF\xBB\xBF" + plain,
        Replace(plain, "\n", "\r\n").c_str(),
        Replace(plain, "\n", "\r").c_str(),
        plain.substr(0, plain.size() - 1),
        "\n,,\n" + plain + ",,,,\n  \n\n",
        "name;maxDamage;speed;magic;reach;;\n" + cell + ";1.200;0,5;WAHR;LongRange;;\n;;;;;;\nBow;7;2.500,25;FALSCH;;;",
        "sep=|\nname|maxDamage|speed|magic|reach\n" + cell + "|1200|50%|1|1\nBow|7|2'500.25|0",
        "\"sep=,\"\r\n" + plain,
        " Reach , SPEED,Max Damage ,Magic,Name\nlong range, +.5, \"1,200\" ,TRUE, " + cell +
            "\nmelee,\"2,500.25\",7.0,No,Bow ",
        "name,power,speed,magic,reach\n" + cell + ",1.2E+03,5e-1,yes,LongRange\n\"Bow\",\"007\",\"2500.25\",\"\",\"\"",
        Utf16(tabs, false),
        Utf16(tabs, true),
        Utf16(tabs, false).substr(2),
    };
    const test::LogCapture log;
    for (const std::string& form : forms) CHECK_MESSAGE(Read(form) == expected, form);
    CHECK(Read(tabs, {.codePage = 1252}) == expected);
    CHECK(log.lines.empty());
    CHECK(Read(tabs) == expected);
    CHECK(log.Contains("CSV:2:2: this is not UTF-8, so it is read as Western European (1252)"));
}

TEST_CASE("other code pages are read when they are named") {
    CHECK(Read("name\n\xCC\xE5\xF7", {.codePage = 1251}) == R"([{"name": "Меч"}])");
    CHECK(Read("name,magic\n\x95\x5C,", {.codePage = 932}) == R"([{"name": "表"}])");
    CHECK(Read("name\n\x8E", {.codePage = 10000}) == R"([{"name": "é"}])");
    CHECK_ERROR(DecodeCodePage(7, "a"), Code::Unsupported, "no code page 7");
    CHECK_ERROR(DecodeCodePage(932, "a\x95"), Code::InvalidData, "not in code page 932");
}

TEST_CASE("cells hold vectors, flags, lists and the fields of inner structs") {
    CHECK(Read<Wand>("base.name,tip,elements,tags,costs\nOak,\"1, 2, 3\",fire|Ice,\"a, b\",1.5|2") ==
          R"([{"base": {"name": "Oak"}, "tip": [1, 2, 3], "elements": ["Fire", "Ice"], "tags": ["a", "b"], )"
          R"("costs": [1.5, 2]}])");
    CHECK(Read<Wand>("Tip.Y;costs;base\n0,5;1,5;\"{\"\"magic\"\": true}\"") ==
          R"([{"base": {"magic": true}, "tip": [0, 0.5, 0], "costs": [1.5]}])");
    CHECK(Read<Wand>("costs\n\"[1], \"\"tags\"\": [\"\"x\"\"]\"").View().Contains("2:1: costs: the cell starts like"));
}

TEST_CASE("every bad cell is named, with its line and column") {
    CHECK(Read("name,maxDamage,speed,magic,reach\n\"é\né\",1.5,fast,maybe,Mele\nb,5001", {.file = "w.csv"}) ==
          "w.csv:3:4: maxDamage: 1.5 is not a whole number\n"
          "w.csv:3:8: speed: expected a number, found \"fast\"\n"
          "w.csv:3:13: magic: expected true or false, found \"maybe\"\n"
          "w.csv:3:19: reach: armoury::Reach has no \"Mele\"; did you mean \"Melee\"?\n"
          "w.csv:4:3: maxDamage: 5001 is outside the range 0 to 5000");

    const test::LogCapture log;
    CHECK(Read("name,sped,,magic\n#REF!,2,note,") == R"([{"name": "#REF!"}])");
    CHECK(log.Contains("CSV:1:6: the column \"sped\" is no field of armoury::Weapon; did you mean \"speed\"?"));
    CHECK(log.Contains("CSV:2:9: this column has no name"));
    CHECK(log.Contains("CSV:2:1: #REF! is a formula's error"));
}

TEST_CASE("what is no table is refused with its cause") {
    const test::LogCapture log;
    const std::pair<std::string, const char*> cases[] = {
        {"", "1:1: the file is empty"},
        {"name,speed\nBow,1,5", "2:7: this row has 3 cells, and the first has 2"},
        {"name\n\"Bow", "2:1: this quote is never closed"},
        {"name,speed\n\"Bow\" x,1", "2:1: text follows this cell's closing quote"},
        {"speed\nNaN", "2:1: speed: NaN is not a number"},
        {"name,name\n", "1:6: two columns are named \"name\""},
        {"power,max_damage\n", "1:7: \"max_damage\" names the same field"},
        {"Weapons,,\nname,speed,magic\nBow,1,no", "the first row must name the columns"},
        {"Weapons\nname;speed\nBow;1", "the first row must name every column"},
        {"Bow,1\nAxe,2", "no column names a field of armoury::Weapon"},
        {std::string("name\na\0", 7), "2:2: this is a zero byte"},
        {"PK\x03\x04", "this is a workbook"},
        {"\xEF\xBB\xBFname\n\xE9", "2:1: the file is marked as UTF-8"},
        {Utf16("name\n", false) + "x", "2:1: the text is not valid UTF-16"},
    };
    for (const auto& [csv, cause] : cases) CHECK_MESSAGE(Read(csv).View().Contains(cause), Read(csv));
}

TEST_CASE("a number that could be either of two is never guessed") {
    CHECK(Read("name,speed\na,\"1,200\"").View().Contains("2:3: speed: 1,200 may be 1200 or 1.200"));
    CHECK(Read("name;speed\na;1.200").View().Contains("1.200 may be 1.200 or 1200"));
    CHECK(Read("name;speed\na;1,200\nb;0.5").View().Contains("1,200 may be"));
    CHECK(Read("name,speed\na,\"1,200\"", {.decimalMark = "."}) == R"([{"name": "a", "speed": 1200}])");
    CHECK(Read("name,speed\na,\"1,200\"", {.decimalMark = ","}) == R"([{"name": "a", "speed": 1.2}])");
    CHECK(Read("name;speed\n2.5;1,200") == R"([{"name": "2.5", "speed": 1.2}])");
    CHECK(Read("name,speed\n\"2,5\",1.200") == R"([{"name": "2,5", "speed": 1.2}])");
}

TEST_CASE("with no type, a cell is what a spreadsheet would take it for") {
    CHECK(Untyped("a b,c,d,e,f,g,h\n12,-1.50,True,007,10.0.100.200,\"1,2\",\n") ==
          R"([{"a b": 12, "c": -1.50, "d": true, "e": "007", "f": "10.0.100.200", "g": "1,2"}])");
    CHECK(Untyped("a;b;c\n1,5;1.200;FALSCH") == R"([{"a": 1.5, "b": 1200, "c": false}])");
    CHECK(Untyped("a\tb\n\"Hi\" she said\tno") == R"([{"a": "\"Hi\" she said", "b": "no"}])");
    CHECK(Untyped("a,b\n") == "[]");
    const test::LogCapture log;
    CHECK(Untyped("a,b\n\"1,2\",x") == R"([{"a": 1.2, "b": "x"}])");
    CHECK(log.Contains("CSV:2:1: 1,2 is read as 1.2"));
    CHECK(Untyped("a,b\nx,1o\ny,2\nTotal,3").View().Contains(R"("b": "1o")"));
    CHECK(log.Contains("CSV:2:3: this is read as text, though most of its column is numbers"));
    CHECK(log.Contains("CSV:4:1: this looks like a row of totals"));
}

TEST_CASE("any text comes back from a table that was written with any separator") {
    Random random{19};
    const auto pick = [&](Span<const char* const> from) { return std::string(from[random.Next() % from.size()]); };
    for (int round = 0; round < 500; ++round) {
        const std::string separator = pick({",", ";", "\t"}), end = pick({"\n", "\r\n", "\r"});
        std::string csv = "name" + separator + "maxDamage" + end;
        Array<Weapon> model;
        for (uint64_t rows = random.Next() % 5; rows > 0; --rows) {
            std::string name = "x";
            for (uint64_t parts = random.Next() % 6; parts > 0; --parts)
                name += pick({",", ";", "\t", "\"", "\n", " ", "é", "\\", "1", "{"});
            name += "y";
            const Weapon& row = model.Push({StringView(name), static_cast<int32_t>(random.Next() % 5000)});
            const bool isQuoted = name.find_first_of(separator + "\"\n") != std::string::npos || random.Next() % 2;
            const String quoted = Format("\"{}\"", Replace(Replace(name, "\"", "\"\""), "\n", end));
            csv += Format("{}{}{}{}", isQuoted ? quoted : row.name, separator, row.maxDamage, end).c_str();
        }
        REQUIRE_MESSAGE(Read(csv) == *ToJson(model, {.omitDefaults = true, .compact = true}), csv);
    }
}

TEST_CASE("a table past a limit is refused") {
    CHECK_ERROR(CsvToJson(std::string(kMaxCsvBytes + 1, 'a')), Code::LimitExceeded, "larger than the limit");
    CHECK_ERROR(CsvToJson(std::string(257, 'a')), Code::LimitExceeded, "may have 256 bytes");
    CHECK_ERROR(CsvToJson("sep=,\na" + std::string(16384, ',')), Code::LimitExceeded, "may have 16384 cells");
    std::string many = "a,b,c,d,e,f,g,h\n";
    for (size_t cells = 0; cells <= kMaxCsvCells; cells += 8) many += "1,1,1,1,1,1,1,1\n";
    CHECK_ERROR(CsvToJson(many), Code::LimitExceeded, "may have 4194304 cells");
}
