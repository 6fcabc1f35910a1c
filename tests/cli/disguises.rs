//! Disguises change no score, in any script, and those that look deliberate are flagged.

use crate::support::{Sandbox, excerpt, ids, items};

const ENGLISH: &str = "The first official survey of the well-known estuary took a café owner and his \
    daughter eleven winters to finish, because every flood moved the channels, and a cape that they \
    had drawn in autumn was often an island by the time the ice had gone.";

fn each_letter(change: impl Fn(char) -> Option<char>) -> String {
    ENGLISH.chars().map(|letter| change(letter).unwrap_or(letter)).collect()
}

#[test]
fn a_disguised_copy_scores_one() {
    let cyrillic =
        each_letter(|letter| "acepox".find(letter).and_then(|at| "асерох".chars().nth(at)));
    let full_width = each_letter(|letter| {
        char::from_u32(letter as u32 + 0xfee0).filter(|_| letter.is_ascii_graphic())
    });
    for (disguised, flag) in [
        (ENGLISH.to_uppercase(), None),
        (ENGLISH.replace([',', '.'], "").replace('-', " "), None),
        (ENGLISH.replace(' ', "\r\n"), None),
        (ENGLISH.replace("winters", "win-\n  ters").replace("well-", "well-\n"), None),
        (ENGLISH.replace("ffi", "ﬃ").replace("fi", "ﬁ").replace("fl", "ﬂ"), None),
        (ENGLISH.replace('é', "e\u{301}").replace(' ', "\u{a0}"), None),
        (full_width, None),
        (ENGLISH.replace("an", "a\u{200b}n"), Some("invisible")),
        (ENGLISH.replace("nn", "n\u{ad}n").replace("te", "t\u{ad}e"), Some("invisible")),
        (ENGLISH.replace('o', "ο"), Some("look_alike")),
        (cyrillic, Some("look_alike")),
    ] {
        let sandbox = Sandbox::new();
        let report = sandbox
            .write("src/a.txt", ENGLISH)
            .write("essay.txt", &disguised)
            .report("query src essay.txt");
        assert_eq!(report["similarity"], 1.0, "{disguised}");
        assert_eq!(report["sources"][0]["passages"][0]["kind"], "verbatim", "{disguised}");
        assert_eq!(report["flags"][0]["kind"].as_str(), flag, "{disguised}");
        assert!(
            items(&report["flags"]).iter().all(|flag| !excerpt(&disguised, flag, "").is_ascii())
        );
    }
}

/// In each language: a copied passage, and other sentences for the source and for the essay.
const LANGUAGES: [(&str, [&str; 3]); 7] = [
    (
        "fr",
        [
            "Chaque matin, le vieux passeur détache sa barque, écoute le bruit de la rivière et décide, d'après la couleur de l'eau, s'il pourra traverser avant midi",
            "Le village compte deux boulangeries et une école.",
            "Mon devoir porte sur les métiers qui ont disparu.",
        ],
    ),
    (
        "ru",
        [
            "Каждое утро старый паромщик отвязывает лодку, долго слушает шум реки и по цвету воды решает, успеет ли он перевезти людей на другой берег до полудня",
            "В деревне есть две пекарни и школа.",
            "Моя работа посвящена исчезнувшим профессиям.",
        ],
    ),
    (
        "ar",
        [
            "في كل صباح يفك الملاح العجوز قاربه ويصغي طويلا إلى صوت النهر ثم يقرر من لون الماء هل يستطيع أن يعبر بالناس قبل الظهر",
            "توجد مدرسة واحدة ومخبزان هناك.",
            "يتناول بحثي المهن التي اختفت.",
        ],
    ),
    (
        "hi",
        [
            "हर सुबह बूढ़ा मल्लाह अपनी नाव खोलता है, देर तक नदी की आवाज़ सुनता है और पानी के रंग से तय करता है कि दोपहर से पहले पार जाना संभव होगा या नहीं",
            "गाँव में दो दुकानें और एक विद्यालय हैं।",
            "मेरा निबंध लुप्त होते व्यवसायों पर आधारित रहेगा।",
        ],
    ),
    (
        "zh",
        [
            "每天清晨，年老的摆渡人都会解开小船，静静地听一会儿河水的声音，再根据水的颜色判断中午以前能不能把人们送到对岸",
            "村里有两家面包店和一所学校。",
            "我这篇文章讨论已经消失的职业。",
        ],
    ),
    (
        "ja",
        [
            "毎朝、年老いた渡し守は小舟の綱をほどき、しばらく川の音に耳をすませてから、水の色を見て昼までに人々を向こう岸へ運べるかどうかを決める",
            "村にはパン屋が二軒と学校が一つ。",
            "私の作文は消えた職業についてです。",
        ],
    ),
    (
        "th",
        [
            "ทุกเช้าคนแจวเรือชราจะแก้เชือกเรือของเขา แล้วยืนฟังเสียงแม่น้ำอยู่นาน ก่อนจะดูสีของน้ำเพื่อตัดสินใจว่าจะพาผู้คนข้ามไปอีกฝั่งได้ทันก่อนเที่ยงวันหรือไม่",
            "หมู่บ้านมีร้านขนมปังสองแห่งและโรงเรียน",
            "เรียงความของฉันพูดถึงอาชีพที่หายไป",
        ],
    ),
];

#[test]
fn every_script_finds_its_own_source_and_raises_no_flag() {
    let sandbox = Sandbox::new();
    for (language, [copied, in_source, _]) in LANGUAGES {
        sandbox.write(&format!("src/{language}"), format!("{in_source}\n{copied}\n{in_source}"));
    }
    sandbox.ok("build src -o a.plx");
    for (language, [copied, _, own]) in LANGUAGES {
        let essay = format!("{own}\n{copied}\n{own}");
        let report = sandbox.write("essay.txt", &essay).report("query a.plx essay.txt");
        assert_eq!(ids(&report["sources"]), [format!("src/{language}")]);
        assert_eq!(excerpt(&essay, &report["sources"][0]["passages"][0], ""), copied);
        assert!(items(&report["flags"]).is_empty(), "{report}");
    }
}
