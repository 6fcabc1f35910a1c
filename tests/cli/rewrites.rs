//! Rewrites are found and independent answers are not, in any script.

use serde_json::Value;

use crate::support::{Sandbox, excerpt, passages, prose};

const SOURCE: &str = "A canal lock raises or lowers a boat between two stretches of water that lie \
    at different levels. It consists of a watertight chamber with a pair of heavy gates at each \
    end. To climb, the boat enters through the lower gates, which are then closed behind it. \
    The keeper opens small valves, known as paddles, and water from the upper reach pours into the \
    chamber until the levels are equal. Only then can the upper gates be moved, because even a few \
    centimetres of difference press them shut with a force of several tonnes. No pump is needed, \
    since gravity does all the work, but every passage sends one chamber of water downhill. The \
    summit of a canal must therefore be fed from reservoirs or diverted streams, and in dry summers \
    boats are asked to share a lock. Early builders used a single gate, through which barges were \
    dragged against the current with ropes and winches. The mitre gate, whose two leaves meet at an \
    angle pointing upstream, appeared in Milan in the fifteenth century and has hardly changed.";

/// Sentences are moved, split and merged, and about two words in five are replaced.
const REWRITE: &str = "A lock on a canal lifts or drops a vessel between two sections of water at \
    different heights. It is made of a sealed chamber. There is a pair of strong gates at either \
    end. Gravity does all the labour, so no pump is required, yet each trip sends one chamber of \
    water downhill. When going up, the vessel comes in through the lower gates, and these are shut \
    behind it, after which the operator opens little valves called paddles so that water from the \
    upper section flows into the chamber until the levels match. The upper gates can be shifted \
    only then, as just a few centimetres of difference hold them shut with a pressure of many \
    tonnes. A canal's summit has to be supplied from reservoirs or redirected streams. During dry \
    summers vessels are told to share a lock. The mitre gate, with two leaves that join at an \
    angle facing upstream, emerged in Milan during the fifteenth century and has barely altered.";

/// Other answers to "How does a canal lock work?"
const INDEPENDENT: [&str; 2] = [
    "Water will not stay on a slope, so a canal that crosses a hill is built as a flight of level \
    steps, and the lock is how a boat gets from one step to the next. Think of it as a bath with a \
    door at each end. If you are heading downhill, you first make sure that the chamber is full, \
    then steer in and shut the top gates. Winding up the paddles at the bottom lets the water drain \
    away, and the boat sinks with it. When the water inside is at the same level as the canal \
    below, the gates swing open easily and you carry on. Going uphill is the same thing in reverse. \
    The whole process is driven by gravity and takes about a quarter of an hour. Its main drawback \
    is that a lot of water is lost from the top of the canal, which has to be replaced.",
    "Locks are used wherever a waterway has to change height. The main parts are the chamber, the \
    upper gates, the lower gates and the sluices. The idea is that the boat itself never climbs: it \
    just floats while the level of the water around it is changed. Filling is done by opening the \
    sluices on the high side, and emptying by opening those on the low side. The two sets must \
    never be open at the same time, or the canal would simply run away. Most gates are set in a V \
    shape so that the pressure of the water keeps them closed. On large modern canals, such as the \
    one in Panama, everything is operated by motors, but on older ones the crew of the boat still \
    does the job by hand, pushing on long wooden beams.",
];

/// A language, a source, a rewrite of it, and an independent text on its topic.
const LANGUAGES: [[&str; 4]; 7] = [
    [
        "French",
        "Les abeilles passent l'hiver serrées en grappe au centre de la ruche. Elles contractent \
        les muscles de leurs ailes sans voler, ce qui produit assez de chaleur pour protéger la \
        reine. Les ouvrières placées à l'extérieur rentrent tour à tour se réchauffer, et la \
        colonie consomme lentement le miel amassé pendant l'été.",
        "En hiver, les abeilles restent serrées en grappe au milieu de la ruche. Sans voler, elles \
        contractent les muscles des ailes, ce qui donne assez de chaleur pour préserver la reine. \
        La colonie mange lentement le miel amassé durant l'été, et les ouvrières situées à \
        l'extérieur viennent tour à tour se réchauffer.",
        "Quand le froid arrive, l'apiculteur n'ouvre plus la ruche. Il vérifie seulement que les \
        abeilles ont des réserves de miel suffisantes, car elles ne trouveront aucune fleur avant \
        mars. La reine cesse de pondre, et toute la colonie vit au ralenti jusqu'à la fin de l'hiver.",
    ],
    [
        "Russian",
        "Пчёлы проводят зиму, собравшись плотным клубом в середине улья. Они напрягают мышцы \
        крыльев, не взлетая, и этого тепла хватает, чтобы защитить матку. Рабочие пчёлы с \
        наружного края по очереди уходят внутрь согреться, а семья медленно расходует мёд, \
        запасённый за лето.",
        "Зимой пчёлы собираются в плотный клуб в середине улья. Не взлетая, они напрягают мышцы \
        крыльев, и такого тепла хватает, чтобы уберечь матку. Семья понемногу расходует мёд, \
        запасённый летом, а рабочие пчёлы с внешнего края по очереди уходят внутрь погреться.",
        "С приходом холодов пасечник больше не открывает улья. Он лишь проверяет, достаточно ли у \
        пчёл мёда, ведь до марта они не найдут ни одного цветка. Матка перестаёт откладывать яйца, \
        и вся семья живёт очень тихо до конца зимы.",
    ],
    [
        "Arabic",
        "يقضي النحل فصل الشتاء متجمعا في كتلة كثيفة وسط الخلية. وهو يحرك عضلات أجنحته دون أن يطير، \
        فينتج حرارة تكفي لحماية الملكة من البرد. وتدخل العاملات الموجودة في الخارج بالتناوب لكي \
        تتدفأ، بينما تستهلك المستعمرة ببطء العسل الذي جمعته خلال الصيف.",
        "يمضي النحل فصل الشتاء متجمعا في كرة كثيفة وسط الخلية. وهو يشد عضلات أجنحته من غير أن يطير، \
        فينتج حرارة كافية لحماية الملكة من الصقيع. تستهلك المستعمرة ببطء العسل الذي خزنته خلال \
        الصيف، وتدخل العاملات الموجودة في الأطراف بالتناوب حتى تتدفأ.",
        "عندما يأتي البرد يتوقف المربي عن فتح الخلية. ويكتفي بالتأكد من أن لدى النحل ما يكفي من \
        العسل، لأنه لن يجد زهرة واحدة قبل الربيع. وتتوقف الملكة عن وضع البيض حتى نهاية الشتاء.",
    ],
    [
        "Hindi",
        "मधुमक्खियाँ सर्दियों में छत्ते के बीच एक घना गुच्छा बनाकर रहती हैं। वे बिना उड़े अपने पंखों की \
        मांसपेशियाँ हिलाती हैं, जिससे रानी को बचाने लायक गर्मी पैदा होती है। बाहर की मक्खियाँ बारी बारी से \
        अंदर जाकर गरम होती हैं, और पूरा परिवार गर्मियों में जमा किया शहद धीरे धीरे खाता है।",
        "मधुमक्खियाँ ठंड में छत्ते के बीच एक घना झुंड बनाकर रहती हैं। वे बिना उड़े पंखों की मांसपेशियाँ \
        चलाती हैं, जिससे रानी को बचाने लायक ऊष्मा पैदा होती है। सारा परिवार गर्मियों में जमा किया शहद \
        आराम से खाता है, और बाहर की मक्खियाँ बारी बारी से भीतर जाकर गरम होती हैं।",
        "ठंड आने पर पालक छत्ते को खोलना बंद कर देता है। वह केवल यह देखता है कि शहद पर्याप्त है या नहीं, \
        क्योंकि वसंत से पहले कोई फूल नहीं मिलेगा। रानी सर्दियों के अंत तक अंडे नहीं देती।",
    ],
    [
        "Chinese",
        "蜜蜂在蜂箱中央紧紧抱成一团度过冬天。它们不飞行，只是不停地收缩翅膀的肌肉，由此产生的热量足以保护蜂王。\
        处在外层的工蜂轮流钻到里面取暖，整个蜂群则慢慢消耗夏天储存下来的蜂蜜。",
        "冬季，蜜蜂在蜂箱中央紧紧挤成一团。它们并不飞行，而是不断地收缩翅膀的肌肉，这样产生的热量足以保护蜂王。\
        整个蜂群慢慢吃掉夏天储存下来的蜂蜜，位于外层的工蜂轮流钻到中间取暖。",
        "天气变冷以后，养蜂人就不再打开蜂箱。他只检查蜂蜜够不够吃，因为三月以前蜜蜂找不到一朵花。\
        蜂王停止产卵，蜂群安安静静地等待冬天结束。",
    ],
    [
        "Japanese",
        "ミツバチは巣箱の中央で固い球になって冬を越す。飛ばずに羽の筋肉を震わせ、その熱で女王を寒さから守っている。\
        外側にいる働きバチは交代で内側に入って体を温め、群れ全体は夏の間に蓄えた蜜を少しずつ消費していく。",
        "ミツバチは巣箱の中心で固い球になって冬を過ごす。飛ばずに羽の筋肉を動かし、その熱で女王を寒さから守る。\
        群れ全体は夏の間に蓄えた蜜をゆっくり消費し、外側にいる働きバチは順番に内側に入って体を温める。",
        "寒くなると、養蜂家はもう巣箱を開けない。春まで花は一つも咲かないので、蜜が足りているかどうかだけを確かめる。\
        女王は卵を産むのをやめ、ミツバチは静かに冬の終わりを待っている。",
    ],
    [
        "Thai",
        "ผึ้งผ่านฤดูหนาวด้วยการเกาะกันเป็นก้อนแน่นอยู่กลางรัง พวกมันขยับกล้ามเนื้อปีกโดยไม่บิน \
        ซึ่งสร้างความร้อนมากพอที่จะปกป้องนางพญา ผึ้งงานที่อยู่ด้านนอกจะผลัดกันเข้าไปรับความอบอุ่น \
        และทั้งฝูงค่อยกินน้ำผึ้งที่เก็บสะสมไว้ตลอดฤดูร้อน",
        "ผึ้งอยู่รอดในฤดูหนาวด้วยการเกาะกันเป็นกลุ่มแน่นอยู่กลางรัง พวกมันสั่นกล้ามเนื้อปีกโดยไม่บิน \
        จึงเกิดความร้อนมากพอที่จะคุ้มครองนางพญา ทั้งฝูงค่อยกินน้ำผึ้งที่เก็บสะสมไว้ในฤดูร้อน \
        และผึ้งงานที่อยู่ด้านนอกจะสลับกันเข้าไปรับความอบอุ่น",
        "เมื่ออากาศเย็นลง คนเลี้ยงจะไม่เปิดรังอีก เขาเพียงตรวจดูว่ามีน้ำผึ้งพอหรือไม่ \
        เพราะจะไม่มีดอกไม้เลยจนถึงเดือนมีนาคม นางพญาหยุดวางไข่และผึ้งทุกตัวรอให้ฤดูหนาวจบลง",
    ],
];

/// The report from an index of `source`, which `compare` must agree with.
fn check(essay: &str, source: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("essay.txt", essay).write("source.txt", source).ok("build source.txt -o a.plx");
    let report = sandbox.report("query a.plx essay.txt");
    assert_eq!(passages(&report), passages(&sandbox.report("compare essay.txt source.txt")));
    report
}

/// Asserts one edited passage that holds nearly all of `rewrite`, and returns the similarity.
#[track_caller]
fn assert_found(rewrite: &str, source: &str) -> f64 {
    let report = check(rewrite, source);
    let [passage] = passages(&report)[..] else { panic!("{rewrite}: {report}") };
    assert_eq!(passage["kind"], "edited");
    assert!(excerpt(rewrite, passage, "").len() * 10 >= rewrite.len() * 9, "{rewrite}: {report}");
    report["similarity"].as_f64().unwrap()
}

#[test]
fn a_rewrite_is_one_passage_whose_new_words_do_not_count() {
    let similarity = assert_found(REWRITE, SOURCE);
    assert!((0.45..0.75).contains(&similarity), "{similarity}");
}

#[test]
fn independent_answers_to_one_question_do_not_match() {
    let answers = [SOURCE, INDEPENDENT[0], INDEPENDENT[1]];
    for essay in answers {
        for source in answers.into_iter().filter(|&source| source != essay) {
            assert_eq!(check(essay, source)["similarity"], 0.0, "{essay}");
        }
    }
}

#[test]
fn every_script_tells_a_rewrite_from_an_independent_text() {
    for [language, source, rewrite, independent] in LANGUAGES {
        let similarity = assert_found(rewrite, source);
        assert!((0.5..0.95).contains(&similarity), "{language}: {similarity}");
        assert_eq!(check(independent, source)["similarity"], 0.0, "{language}");
    }
}

#[test]
fn a_scan_with_misread_letters_is_found() {
    let misread = |(index, letter): (usize, char)| match index % 40 == 20 && letter != ' ' {
        true => 'q',
        false => letter,
    };
    for source in LANGUAGES.map(|[_, source, ..]| source).into_iter().chain([SOURCE]) {
        let scan: String = source.chars().enumerate().map(misread).collect();
        assert!(assert_found(&scan, source) > 0.75, "{scan}");
    }
}

#[test]
fn a_rewrite_is_found_between_two_books_and_nothing_else_is() {
    let in_book =
        |seed, text| format!("{}\n{text}\n{}", prose(seed, 15_000), prose(seed + 1, 9000));
    let (essay, source) = (in_book(1, REWRITE), in_book(3, SOURCE));
    let report = check(&essay, &source);
    let [passage] = passages(&report)[..] else { panic!("{report}") };
    assert_eq!(excerpt(&essay, passage, ""), REWRITE);
    assert_eq!(excerpt(&source, passage, "source_"), SOURCE);
}

#[test]
fn a_chapter_with_shuffled_sentences_is_one_passage() {
    let source = prose(1, 3000) + " ";
    let mut sentences: Vec<_> = source.split_inclusive('.').collect();
    fastrand::Rng::with_seed(1).shuffle(&mut sentences);
    assert!(assert_found(&sentences.concat(), &source) > 0.9);
}
