//! The default model. The first run downloads it and computes its token table, in the user's caches.

use crate::support::{Run, Sandbox, get_similarity, items, json_lines, passages};

const SOURCE: &str = "In 1847 the town built a stone bridge across the river, because the ferry \
    could not run during the spring floods. The engineer insisted on granite from the northern \
    quarries, although it doubled the price. Workers were paid partly in bread and coal, which led \
    to a strike in the second winter. When the bridge finally opened, farmers could bring their \
    cattle to market in a single morning. Within ten years the population had tripled, and a \
    railway station was built on the eastern bank.";

const REWORDINGS: [(&str, &str); 7] = [
    (
        "translation",
        "Im Jahr 1847 baute die Stadt eine Steinbrücke über den Fluss, weil die Fähre während der \
         Frühjahrshochwasser nicht fahren konnte. Der Ingenieur bestand auf Granit aus den \
         nördlichen Steinbrüchen, obwohl das den Preis verdoppelte. Die Arbeiter wurden teilweise \
         mit Brot und Kohle bezahlt, was im zweiten Winter zu einem Streik führte. Als die Brücke \
         endlich eröffnet wurde, konnten die Bauern ihr Vieh an einem einzigen Vormittag zum Markt \
         bringen. Innerhalb von zehn Jahren hatte sich die Bevölkerung verdreifacht, und am \
         Ostufer wurde ein Bahnhof gebaut.",
    ),
    (
        "translation",
        "1847年，小镇在河上建了一座石桥，因为渡船在春季洪水期间无法运行。工程师坚持使用北方采石场的花岗岩，\
         尽管这使价格翻了一番。工人的部分工资用面包和煤炭支付，这导致了第二个冬天的罢工。大桥终于开通后，\
         农民一个上午就能把牛赶到市场。十年之内，人口增加到三倍，东岸还建起了一座火车站。",
    ),
    (
        "translation",
        "В 1847 году город построил каменный мост через реку, потому что паром не мог ходить во \
         время весенних паводков. Инженер настоял на граните из северных карьеров, хотя это удвоило \
         цену. Рабочим частично платили хлебом и углём, что привело к забастовке во вторую зиму. \
         Когда мост наконец открылся, фермеры могли привести скот на рынок за одно утро. За десять \
         лет население утроилось, а на восточном берегу построили железнодорожную станцию.",
    ),
    // These three languages put the verb last, so the order of their tokens is of little help.
    (
        "translation",
        "春の洪水の間は渡し船が運航できなかったため、町は1847年に川に石橋を架けた。価格は二倍になったが、\
         技師は北部の採石場の花崗岩にこだわった。労働者の賃金の一部はパンと石炭で支払われ、それが二度目の冬の\
         ストライキにつながった。橋がついに開通すると、農民は午前中だけで牛を市場へ運べるようになった。\
         十年のうちに人口は三倍になり、東岸には鉄道の駅が建てられた。",
    ),
    (
        "translation",
        "İlkbahar selleri sırasında feribot çalışamadığı için kasaba 1847'de nehrin üzerine taş bir \
         köprü inşa etti. Mühendis, fiyatı ikiye katlamasına rağmen kuzeydeki taş ocaklarından gelen \
         granitte ısrar etti. İşçilere kısmen ekmek ve kömürle ödeme yapıldı, bu da ikinci kış bir \
         greve yol açtı. Köprü nihayet açıldığında çiftçiler sığırlarını tek bir sabahta pazara \
         getirebiliyordu. On yıl içinde nüfus üçe katlandı ve doğu kıyısına bir tren istasyonu yapıldı.",
    ),
    (
        "translation",
        "वसंत की बाढ़ के दौरान नौका नहीं चल पाती थी, इसलिए 1847 में कस्बे ने नदी पर पत्थर का पुल बनाया। \
         कीमत दोगुनी होने के बावजूद इंजीनियर ने उत्तरी खदानों के ग्रेनाइट पर ज़ोर दिया। मज़दूरों को आंशिक \
         रूप से रोटी और कोयले में भुगतान किया गया, जिससे दूसरी सर्दी में हड़ताल हो गई। जब पुल आखिरकार खुला, \
         तो किसान एक ही सुबह में अपने मवेशी बाज़ार ला सकते थे। दस साल के भीतर आबादी तिगुनी हो गई, और \
         पूर्वी किनारे पर एक रेलवे स्टेशन बनाया गया।",
    ),
    (
        "paraphrase",
        "Since flooding halted boat crossings every spring, a masonry bridge was erected over the \
         stream in 1847. Despite twice the cost, its designer demanded granite quarried in the \
         north. A walkout followed during the next winter, as labourers received some wages as \
         loaves and coal. Once the crossing was complete, a farmer needed just one morning to take \
         cows to the market. A decade later there were three times as many inhabitants, and trains \
         stopped at a new station on the east shore.",
    ),
];

const SAME_TOPIC: &str = "Bridges changed life in many river towns during the nineteenth century. \
    Most were made of stone or iron, and some of them still carry traffic today. Tolls were \
    common, and travellers often complained about them. Ferry owners usually opposed the new \
    crossings, since they lost their income. Historians disagree about whether roads or railways \
    did more for the growth of local markets.";

#[test]
#[ignore = "downloads the default model"]
fn finds_rewordings_but_not_a_text_on_the_same_topic() {
    let sandbox = Sandbox::new();
    sandbox.write("sources/source.txt", SOURCE).write("essays/same-topic.txt", SAME_TOPIC);
    for (number, (_, text)) in REWORDINGS.iter().enumerate() {
        sandbox.write(&format!("essays/{number}.txt"), text);
    }
    let mut command = sandbox.command("query sources essays --semantic --format json");
    let run = Run::from(command.env_remove("PLAGINDEX_CACHE").output().unwrap());
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    let reports = json_lines(&run.stdout);
    for (report, (expected_kind, _)) in reports.iter().zip(REWORDINGS) {
        let [passage] = passages(report)[..] else { panic!("{report}") };
        assert_eq!(passage["kind"], expected_kind, "{report}");
        assert_eq!(items(&passage["sentences"]).len(), 5, "{report}");
    }
    assert_eq!(get_similarity(&reports[REWORDINGS.len()]), 0.0);
}
