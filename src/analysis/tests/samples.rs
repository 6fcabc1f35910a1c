//! Ordinary text in many scripts.

pub const ENGLISH: &str = "The ferry didn’t leave at dawn—the well-known fog of 1987–88 had come \
    back. “We will wait,” said the captain, and so we sat on our bags for half of the day, \
    watching a heron fish in the shallows by the old customs office.";
pub const FRENCH: &str = "Le bac n’est pas parti à l’aube : un brouillard épais couvrait déjà la \
    rivière. « Nous attendrons », dit le capitaine, et ma sœur, peut-être fâchée, s’assit près \
    du garçon qui pêchait.";
pub const RUSSIAN: &str = "Паром не ушёл на рассвете: над рекой стоял густой туман. «Подождём», — \
    сказал капитан, а мы с сестрой сели у воды и полдня смотрели, как цапля ловит рыбу. Он \
    сверял карту в Windows с Linux, а PDF-файл так и не открыл.";
pub const GREEK: &str = "Το πλοίο δεν έφυγε την αυγή, γιατί η ομίχλη σκέπαζε τον ποταμό. Ο \
    καπετάνιος είπε να περιμένουμε, και εμείς καθίσαμε στις βαλίτσες μας ως το μεσημέρι.";
pub const ARABIC: &str = "لم تغادرِ العَبّارةُ عند الفجر لأن الضباب كان يغطي النهر.\u{200f} قال \
    القبطان إننا سننتظر، فجلسنا على حقائبنا حتى الظهر نراقب الطيور وهي تصطاد السمك.";
pub const PERSIAN: &str = "کشتی سپیده\u{200c}دم حرکت نکرد، چون مه رودخانه را پوشانده بود. ناخدا \
    گفت صبر می\u{200c}کنیم و ما تا ظهر روی چمدان\u{200c}هایمان نشستیم و پرنده\u{200c}ها را دیدیم.";
pub const HINDI: &str = "नाव सुबह नहीं चली, क्योंकि नदी पर घना कोहरा छाया था। कप्तान ने कहा कि हम \
    प्रतीक्\u{200d}षा करेंगे, और हम दोपहर तक अपने सामान पर बैठकर पक्षियों को देखते रहे।";
pub const CHINESE: &str = "渡船没有在黎明出发，因为河面上笼罩着浓雾。船长说我们要等一等，\
    于是大家坐在行李上，看一只白鹭在旧海关旁边的浅水里捕鱼，一直看到中午。";
pub const JAPANESE: &str = "川に濃い霧がかかっていたので、フェリーは夜明けに出発しなかった。\
    船長が待とうと言い、私たちは昼までバッグの上に座って、サギが魚をとるのを眺めていた。";
pub const KOREAN: &str = "강에 짙은 안개가 끼어서 배는 새벽에 떠나지 못했다. 선장은 기다리자고 \
    말했고, 우리는 점심때까지 가방 위에 앉아 왜가리가 물고기를 잡는 모습을 보았다.";
pub const THAI: &str = "เรือข้ามฟากไม่ได้ออกตอนเช้า\u{200b}เพราะหมอกหนาปกคลุมแม่น้ำ กัปตันบอกว่าเราจะรอ \
    เราจึงนั่งบนกระเป๋าจนถึงเที่ยงและดูนกกระสาจับปลาในน้ำตื้น";

pub const ALL: [&str; 11] =
    [ENGLISH, FRENCH, RUSSIAN, GREEK, ARABIC, PERSIAN, HINDI, CHINESE, JAPANESE, KOREAN, THAI];
