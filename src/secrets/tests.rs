use super::*;

/// It stands for `%` in a case, so that no scanner takes this file for a leak.
const RANDOM: &str = "Zq7Wx9Kv3Jp5Ym2Rt8Lb";

#[test]
fn variables_are_secret_by_name_unless_their_value_is_ordinary() {
    let cases = [
        ("STRIPE_API_KEY", "correct-horse-battery", true),
        ("PGPASSWORD", "swordfish", true),
        ("DB_PASS", "hunter2", true),
        ("SECRET_KEY_BASE", "0123456789abcdef", true),
        ("AWS_SECRET_ACCESS_KEY", "/JalrXUtnFEMI/K7MDENG", true),
        ("GITHUB_TOKEN", "1", false),
        ("USE_TOKEN", "true", false),
        ("POSTGRES_PASSWORD", "postgres", false),
        ("GOOGLE_APPLICATION_CREDENTIALS", "/home/me/google.json", false),
        ("TOKEN_FILE", "token.txt", false),
        ("SSH_AUTH_SOCK", "agent.1234", false),
        ("GIT_AUTHOR_NAME", "Ada Lovelace", false),
        ("GIT_CONFIG_KEY_0", "safe.directory", false),
        ("MAX_THINKING_TOKENS", "100000", false),
        ("PWD", "projects", false),
    ];
    for (name, value, is_secret) in cases {
        let masked = Secrets::from_pairs([(name, value)]).mask(value);
        assert_eq!(masked, if is_secret { MASK } else { value }, "{name}");
    }
}

#[test]
fn a_password_from_a_url_or_a_command_is_known_by_itself_too() {
    let secrets = Secrets::from_pairs([("DATABASE_URL", "postgres://shop:hunter2@db/x")]);
    let secrets = secrets.with_command("make test --password swordfish");
    assert_eq!(secrets.mask("not hunter2, nor swordfish"), "not [masked], nor [masked]");
}

#[test]
fn secrets_that_overlap_are_masked_as_one() {
    let secrets = Secrets::from_pairs([("A_KEY", "abcdefgh"), ("B_KEY", "efghijkl")]);
    assert_eq!(secrets.mask("abcdefghijkl"), MASK);
}

#[test]
fn what_is_between_the_angle_marks_is_masked() {
    let cases = [
        "postgres://shop:«hunter2pass»@db/x and redis://:«p/ss@word»@cache:6379",
        "key «sk-ant-api03-%», «sk-proj-%» and «sk_live_%».",
        "https://«ghp_%»@github.com/me «github_pat_%»",
        "«AKIA%» «AIza%» «xoxb-12-%» «eyJhbGciOiJIUzI1NiJ9.%.c2ln».",
        "\x1b[1m«ghp_%»\x1b[0m and \\n«ghp_%»",
        "curl -H 'Authorization: Bearer «%»' -H \"X-Api-Key: «%»\" -u me:«pw»",
        "Authorization: Basic «bWU6cHc=»",
        "a\n«-----BEGIN RSA PRIVATE KEY-----\n%\n-----END RSA PRIVATE KEY-----»\nb",
        "«-----BEGIN PRIVATE KEY-----\n%\n%»",
        "PASSWORD=«x» DB_TOKEN='«a b»' make test && API_KEY=«$3cret»; ls",
        "check --password «x» --token=«y» --api-key \"«z z»\" --verbose",
        "mysql -u root -p«pw» shop; mkdir -pv a",
        "https://example.com/?access_token=«abc»&page=2",
        r#"{"password": "«horse»"} and password: «hunter2»"#,
    ];
    for case in cases {
        let text = case.replace('%', RANDOM).replace(['«', '»'], "");
        let parts = case.split(['«', '»']).enumerate();
        let expected: String = parts.map(|(n, part)| [part, MASK][n % 2]).collect();
        assert_eq!(Secrets::default().mask(&text), expected);
        assert_eq!(Secrets::default().mask(&expected), expected);
    }
}

#[test]
fn ordinary_text_is_left_alone() {
    let cases = [
        "Copy the orders (wait: needs the password)",
        "Add a --password flag, and pass --token to the server",
        "Refresh the token: it expires. Use bearer authentication.",
        "git log -p 1a2b3c4..5d6e7f8 39e5e29c0ffee0123456789abcdef0123456789a",
        "src/auth/token.rs:12 auth::token::Store2 task-sk-123 sk-learn-pipeline-for-orders",
        "http://localhost:8080/@me ssh://git@github.com:22/a http://[::1]:80/a@b",
        "TOKEN=$TOKEN --password \"${DB_PASSWORD}\" --token <token> postgres://a:$PASS@b",
        "--token-file t.txt --max-tokens 100000 --no-password shop key=name pass=12",
        "if token == other { PRIMARY_KEY=id }",
        "-----BEGIN CERTIFICATE----- 棚卸しのトークン: 更新する",
    ];
    for text in cases {
        assert_eq!(Secrets::default().mask(text), text);
    }
}

#[test]
fn masking_twice_changes_nothing() {
    let pieces = "TOKEN= --password ' \" a://b: @ [masked] masked ghp_ AKIA Bearer é \n . horse!";
    let pieces: Vec<_> = pieces.split(' ').chain([" ", RANDOM]).collect();
    let secrets = Secrets::from_pairs([("A_KEY", "horse!"), ("B_KEY", "masked")]);
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..10).map(|_| *random.choice(&pieces).unwrap()).collect();
        let masked = secrets.mask(&text);
        assert!(secrets.mask(&masked) == masked && !masked.contains("horse!"), "{text:?}");
    }
}
