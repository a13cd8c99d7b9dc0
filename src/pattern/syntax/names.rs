//! What the names in a pattern stand for, spelled in plainer syntax.

/// Escapes that mean the same in and outside brackets. The capital is the complement.
pub const CLASS_ESCAPES: &str = r"d \p{Nd} h [0-9A-Fa-f] s [\t-\r\x{85}\p{Z}] w [[:word:]]";

/// Escapes outside brackets. There, Oniguruma's `\w` also has Latin-1's other numbers.
pub const BARE_ESCAPES: &str = concat!(
    r"w [\w²³¹¼½¾] W [^\w²³¹¼½¾] N [^\n] O [\s\S] R (?>\r\n|[\n-\r\x{85}\u2028\u2029]) ",
    r"A (?<!\O) z (?!\O) Z (?=\n?\z) ",
    r"b (?<=\w)(?!\w)|(?<!\w)(?=\w) B (?<=\w)(?=\w)|(?<!\w)(?!\w)",
);

/// Oniguruma's anchors match at each line, but no line starts at the very end.
pub const ANCHORS: &str = r"^ \A|(?<=\n)(?=\O) $ (?![^\n])";

/// tiktoken's match only at the ends of the text.
pub const TIKTOKEN_ANCHORS: &str = r"^ \A $ \z";

/// tiktoken's `\w` has the two joiners.
pub const TIKTOKEN_ESCAPES: &str = concat!(
    r"w [\w\u200C\u200D] W [^\w\u200C\u200D] ",
    r"b (?:(?<=[\w\u200C\u200D])(?![\w\u200C\u200D])|(?<![\w\u200C\u200D])(?=[\w\u200C\u200D])) ",
    r"B (?:(?<=[\w\u200C\u200D])(?=[\w\u200C\u200D])|(?<![\w\u200C\u200D])(?![\w\u200C\u200D]))",
);

/// The properties that are made of others. POSIX's, as in `[[:alpha:]]`, are among them.
pub const DERIVED_PROPERTIES: &str = concat!(
    r"alpha=alphabetic [\p{L}\p{Nl}\p{OAlpha}\p{OLower}\p{OUpper}] ",
    r"lower=lowercase [\p{Ll}\p{OLower}] upper=uppercase [\p{Lu}\p{OUpper}] ",
    r"cased [\p{Lower}\p{Upper}\p{Lt}] lc=casedletter [\p{Ll}\p{Lu}\p{Lt}] ",
    r"alnum [\p{Alpha}\d] word [\p{Alnum}\p{M}\p{Pc}] space=whitespace=wspace \s ",
    r"blank [\t\p{Zs}] graph [^\s\p{Cc}\p{Cn}] print [\p{Graph}\p{Zs}] xposixpunct [\p{P}\p{S}] ",
    r"xdigit=asciihexdigit=ahex \h ascii [\0-\x7F] any \O assigned \P{Cn} joincontrol [\u200C\u200D] ",
    r"cs=surrogate [^\s\S]",
);

/// The long names of the general categories.
pub const CATEGORIES: &str = concat!(
    "letter l lowercaseletter ll modifierletter lm otherletter lo titlecaseletter lt ",
    "uppercaseletter lu mark=combiningmark m spacingmark mc enclosingmark me nonspacingmark mn ",
    "number n decimalnumber=digit nd letternumber nl othernumber no punctuation=punct p ",
    "connectorpunctuation pc dashpunctuation pd closepunctuation pe finalpunctuation pf ",
    "initialpunctuation pi otherpunctuation po openpunctuation ps symbol s currencysymbol sc ",
    "modifiersymbol sk mathsymbol sm othersymbol so separator z lineseparator zl ",
    "paragraphseparator zp spaceseparator zs other c control=cntrl cc format cf unassigned cn ",
    "privateuse co",
);

/// In each table, names and meanings alternate. `=` parts the names that share a meaning.
#[inline(never)]
pub fn look_up(table: &'static str, name: &str) -> Option<&'static str> {
    let mut words = table.split(' ');
    loop {
        let (names, meaning) = (words.next()?, words.next()?);
        if names.split('=').any(|one| one == name) {
            return Some(meaning);
        }
    }
}
