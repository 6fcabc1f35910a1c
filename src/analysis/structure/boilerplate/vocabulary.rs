//! The words of which boilerplate is made. A sentence with many other words has content of its own.

use std::sync::LazyLock;

use foldhash::HashSet;

/// Words are compared by this many leading characters, so that inflected forms are equal.
const STEM_LENGTH: usize = 6;

/// Words of up to three letters need no entry.
const FUNCTION_WORDS: &str = "about above after also among another based been before being both \
    does during each either from further have here however into itself made many more must \
    neither only other over same shall should some such than that their them there these they \
    this those through throughout under unless upon used very were what when where whether which \
    while whole whom whose will with within without would your \
    aber alle allen andere anderen auch dass diese dieser dieses durch eine einem einen einer \
    eines habe haben keine keinen meine meinem meinen mich nach nicht noch oder ohne sind sowie \
    unter wurde wurden \
    aucun aucune avec avoir cette dans leur leurs nous pour sans sont sous tous tout toutes \
    bajo como esta este haber ningún ninguna otra otro para sido sobre todas todos \
    meus minha pela pelo alla della delle dello essere nella questa questo sono stato stata tutti \
    deze door heeft niet voor werd \
    было была были всех года моему своему";

const FORMULA_WORDS: &str = "copyright rights reserved held owner owned owners holder author authors \
    permission permit permits permitted granted grant grants make digital hard copies copy part \
    parts work works personal classroom provided provide providing distributed profit commercial \
    advantage bear notice full citation cited cite first page pages components others honored \
    abstracting credit otherwise republish post servers redistribute lists requires prior specific \
    request uses contact third party license licence terms conditions creative commons attribution \
    international open access article unrestricted reproduction medium format original properly \
    source sources adaptation sharing long give appropriate link indicate changes view visit \
    stored retrieval system transmitted form means electronic mechanical photocopying recording \
    written publisher publication hereby free charge person obtaining obtain software associated \
    documentation files file deal restriction including limitation modify merge sublicense sell \
    furnished subject following substantial portions warranty kind express implied limited \
    merchantability fitness particular purpose noninfringement program version later option hope \
    useful even except compliance applicable agreed writing basis language governing details \
    proceedings conference journal volume issue online printed received revised accepted available \
    downloaded preprint review homepage contents remains neutral regard jurisdictional claims maps \
    institutional affiliations release unlimited future fully edited final paper material \
    declare certify confirm thesis dissertation assignment essay report submission submitted result \
    entirely solely myself composed unaided independent best knowledge belief contains previously \
    extent award degree diploma qualification university institution institute higher learning \
    acknowledged acknowledgement reference text stated explicitly indicated clearly specified \
    elsewhere assessment examination course plagiarism understand aware policy academic integrity \
    misconduct quoted quotations professional partial fulfilment requirements presented present \
    faculty doctor master bachelor philosophy science department \
    research study studies project supported support partly partially funded funding funds funder \
    funders sponsored financed financial contract agreement number numbers framework innovation \
    foundation fellowship scholarship graduate national agency agencies public sectors gift \
    generous role design collection analysis decision preparation manuscript done performed \
    thank thanks like wish want grateful gratitude indebted sincere deepest special anonymous \
    reviewers referees editor supervisor advisor adviser colleagues members group team family \
    friends parents helpful help valuable invaluable insightful insights fruitful constructive \
    thoughtful detailed careful comments suggestions feedback discussions conversations advice \
    guidance patience encouragement continuous assistance improve improved greatly quality earlier \
    early draft drafts reading donation computing resources code finally three \
    opinions findings conclusions recommendations views contained herein necessarily reflect \
    represent interpreted official policies position endorsements government authorized reprints \
    notwithstanding notation annotation thereon sponsors \
    conflict interest interests competing known relationships could appeared influence conducted \
    absence construed potential disclose none relevant contributed equally equal read approved \
    approval correspondence corresponding concerning addressed address email mail data datasets \
    generated analysed analyzed current reasonable repository supplementary information statement \
    openly created ethics ethical committee board protocol procedures involving human participants \
    subjects patients individual animal care accordance according standards guidelines principles \
    amendments comparable informed consent gave waived local student supervised instructor date \
    rechte vorbehalten werk lizenziert lizenz hiermit erkläre versichere eidesstattlich vorliegende \
    selbständig selbstständig eigenständig fremde verfasst angefertigt angegebenen benutzt \
    verwendet wörtlich sinngemäß entnommen kenntlich gemacht solche gleicher ähnlicher vorgelegt \
    veröffentlicht akademischen gefördert unterstützt danke bedanken möchte herzlich hilfreiche \
    besteht geben genehmigt verfügbar \
    droits réservés déclare déclarent atteste certifie soussigné honneur mémoire thèse travail \
    travaux fruit personnel présent présenté obtention obtenir grade diplôme étude recherche \
    financé soutenu soutien cadre projet remercie tiens directeur relecteurs conseils précieux \
    aide auteurs conflit intérêt intérêts liens comité éthique approuvé données disponibles demande \
    derechos reservados obra licencia declaro declaran trabajo tesis autoría propia fuentes \
    utilizadas citadas debidamente presentado optar grado título investigación estudio financiado \
    proyecto apoyo agradecemos agradezco revisores comentarios autores tener conflicto intereses \
    aprobado ética direitos licença trabalho pesquisa realizado apoio agradeço orientador conflito \
    haver requisito parcial obtenção grau aprovado diritti riservati opera licenza dichiaro lavoro \
    tesi frutto ricerca finanziato ringrazio relatore autori conflitto interessi approvato \
    rechten voorbehouden verklaar scriptie eigen onderzoek gefinancierd \
    права защищены лицензии подтверждаю заявляю работа выполнена выполнено мною самостоятельно \
    исследование финансовой поддержке счет гранта рамках проекта научного фонда соискание ученой \
    степени кандидата наук диссертация авторы автор заявляют отсутствии конфликта интересов \
    благодарность выражают руководителю рецензентам ценные замечания помощь одобрено этическим \
    комитетом oświadczam niniejsza praca została napisana przeze mnie samodzielnie \
    جميع الحقوق حقوق محفوظة البحث العمل بدعم جامعة 지원을 연구는 논문은 수행되었음 재원으로";

/// In Chinese and Japanese, each character counts as a word.
const FORMULA_CHARACTERS: &str = "版权權所有侵必究未经许可不得转轉载載無断禁本人郑重声聲明呈交的学學位论論文是在导师指導\
    下独立进行研工作取成果除中已注引用内容外包含任何其他个或集体发表撰写过品对做出要贡献和均以确方式标完全意识到法律结由承担\
    国家自然科社会基金项目课题资助号编感谢謝审稿专宝贵见建议悉心者存利益冲突相反著開示通讯信伦理委员批准大院系省市部教育\
    費受けたものですはをにるしまりあせんれ";

static FUNCTION_STEMS: LazyLock<HashSet<&str>> = LazyLock::new(|| collect_stems(FUNCTION_WORDS));
static FORMULA_STEMS: LazyLock<HashSet<&str>> = LazyLock::new(|| collect_stems(FORMULA_WORDS));

fn collect_stems(words: &str) -> HashSet<&str> {
    words.split_ascii_whitespace().map(get_stem).collect()
}

fn get_stem(word: &str) -> &str {
    if word.is_ascii() {
        return &word[..word.len().min(STEM_LENGTH)];
    }
    word.char_indices().nth(STEM_LENGTH).map_or(word, |(offset, _)| &word[..offset])
}

pub fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9fff}')
}

/// Whether the lowercase `word` carries no content.
pub fn is_function_word(word: &str) -> bool {
    !word.starts_with(is_unspaced)
        && (word.chars().nth(3).is_none() || FUNCTION_STEMS.contains(get_stem(word)))
}

/// Whether the lowercase `word` is typical of boilerplate.
pub fn is_formula_word(word: &str) -> bool {
    if word.starts_with(is_unspaced) {
        FORMULA_CHARACTERS.contains(word)
    } else {
        FORMULA_STEMS.contains(get_stem(word))
    }
}
