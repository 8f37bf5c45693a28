//! Grammars across files, and grammars in plain RFCs.

use crate::support::Folder;

const WEB: &str = "\
link     = \"web://\" authority [path]
Host     = uri-host [\":\" port]
uri-host = <host, see [NAMES], Section 2>
port     = <port, see [NAMES], Section 3>
path     = 1*(\"/\" char)
char     = \"x\"
scheme   =/ \"web\"
";

const NAMES: &str = "\
name      = scheme \":\" authority
scheme    = \"file\"
authority = host [\":\" port]
host      = 1*ALPHA / \"[\" CHAR \"]\"
port      = 1*DIGIT
path      = \"unused\"
";

#[test]
fn each_file_keeps_its_own_names() {
    let folder = Folder::with(&[("web.abnf", WEB), ("names.abnf", NAMES)]);
    for (rule, text, status) in [
        ("link", "web://a:80/x", 0),
        ("link", "web://a:80:80", 1),
        ("link", "web://[?]", 0),
        ("link", "web://aunused/", 1),
        ("Host", "a:80", 0),
        ("name", "web:a", 0),
        ("name", "file:a", 0),
    ] {
        let reply = folder.pipe(&format!("match web.abnf --with names.abnf --rule {rule}"), text);
        assert_eq!(reply.status, status, "{text}: {reply:?}");
    }
    let tree = folder.pipe("match web.abnf --with names.abnf --rule Host --tree", "a:8").out;
    assert!(
        tree.starts_with("Host \"a:8\"\n  uri-host \"a\"\n    names.host \"a\"\n  port \"8\"\n"),
        "{tree}"
    );
    // Without the file, `host` is not taken for the grammar's own `Host`.
    folder.write("bare.abnf", WEB.replace("[NAMES]", "NAMES"));
    for grammar in ["web.abnf", "bare.abnf"] {
        assert_eq!(folder.pipe(&format!("match {grammar} --rule Host"), "a").status, 2);
    }
    let reply = folder.run("lint web.abnf --with names.abnf --format concise");
    assert!(reply.status == 0 && !reply.out.contains("no-base"), "{reply:?}");
}

#[test]
fn the_directive_follows_files_that_name_others() {
    let folder = Folder::with(&[
        ("a.abnf", "; triglot: with lib/b.abnf\na = b same\nsame = <same, see [B]>\n"),
        ("lib/b.abnf", "; triglot: with c.abnf\nb = c\nsame = <same, see [C]>\n"),
        ("lib/c.abnf", "; triglot: with b.abnf\nc = \"c\"\nsame = <Defined in RFC 1>\n"),
        ("d.abnf", "; triglot: with none.abnf\nd = \"d\"\n"),
        ("e.mmd", "flowchart LR\na --> b\n"),
    ]);
    assert_eq!(folder.pipe("match a.abnf --rule b", "c").status, 0);
    assert_eq!(folder.pipe("match a.abnf", "cc").status, 2);
    assert!(folder.run("lint a.abnf").out.contains("1 encoding linted"));
    assert!(folder.run("lint d.abnf").out.contains("cannot take rules from `none.abnf`"));
    let reply = folder.pipe("match a.abnf --rule b --with e.mmd", "c");
    assert!(reply.status == 2 && reply.err.contains("it holds no grammar"), "{reply:?}");
    assert_eq!(folder.pipe("match a.abnf --rule b --with none.abnf", "c").status, 2);
}

#[test]
fn a_citation_picks_the_rfc_that_it_names() {
    let folder = Folder::with(&[
        ("a.abnf", "a = <word, see RFC 2>\n"),
        ("rfc1.abnf", "word = \"one\"\n"),
        ("rfc2.abnf", "word = \"two\"\n"),
    ]);
    let status = |text| folder.pipe("match a.abnf --with rfc1.abnf --with rfc2.abnf", text).status;
    assert_eq!((status("one"), status("two")), (1, 0));
}

#[test]
fn prose_that_names_a_rule_is_that_rule() {
    for (grammar, status) in [
        ("a = 2<b>\nb = ALPHA\n", 0),
        ("a = 2ALPHA\nALPHA = <letter, see RFC 5234>\n", 0),
        ("a = 2<b, see Section 2>\nb = ALPHA\n", 0),
        ("a = 2<b, except X>\nb = ALPHA\n", 2),
        ("a = 2b\nb = <b>\n", 2),
    ] {
        assert_eq!(
            Folder::with(&[("a.abnf", grammar)]).pipe("match a.abnf", "XY").status,
            status,
            "{grammar}"
        );
    }
}

fn rfc(body: &str) -> Folder {
    let text = format!("Request for Comments: 99999\n\n1.  Syntax\n\n   This is ABNF.\n\n{body}");
    Folder::with(&[("a.txt", &text)])
}

#[test]
fn a_plain_rfc_keeps_its_rules_and_not_its_examples() {
    let wrapped = format!(
        "   top = \"a\" end\n\n   end = \"b\"\n{0}; A comment that is much too long for its\n{0}line goes on\n{0}; here.\n",
        " ".repeat(30)
    );
    for body in [
        "   top = \"a\" one\n\n   Prose.\n\n   one = two\n\n   Prose.\n\n   two = three / four\n\n   three = \"b\"\n\n   four = three\n",
        "   top=kind eq \"x\"\n\n   Prose.\n\n   top = \"a\" end\n\n   end=\"b\"\n",
        "   top = colour was \"red\"\n\n   Prose.\n\n   top = \"a\" \"b\"\n",
        "   top = \"a\" \"b\"\n\n   FREQ=DAILY;COUNT=10\n\n   Prose.\n\n   x=y\n   x=\"y\"\n",
        "   top := \"a\" end\n\n   end := \"b\"\n",
        "   top = \"a\" end\n\n   where\n      end = \"b\"\n",
        "   top = \"a\" end\n\n   end = \"b\"\n   This sentence, as it were, touches the rule.\n",
        "   top = \"a\" \"b\"\n\n   s= The selector for the \"d=\" (domain tag\n\n   Key = <binary>\n      2163bc1d0ad82371f6bc\n",
        &wrapped,
    ] {
        let folder = rfc(body);
        assert_eq!(folder.pipe("match a.txt --rule top", "ab").status, 0, "{body}");
        let reply = folder.run("lint a.txt");
        assert_eq!(reply.status, 0, "{body}{}", reply.out);
    }
}

#[test]
fn a_broken_rule_is_reported_where_it_stands_and_spares_the_others() {
    let folder = rfc("   top = \"a\" / size\n\n   size = 1..99\n");
    let found = folder.run("lint a.txt --format concise").out;
    assert!(found.contains("a.txt:9:12: error[syntax]") && !found.contains("undefined"), "{found}");
    assert_eq!(folder.pipe("match a.txt --rule top", "a").status, 0);
}
