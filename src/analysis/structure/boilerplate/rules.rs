//! The cues that make a sentence a candidate for boilerplate.
//!
//! A cue is a list of alternative phrases, separated by `|`. Phrases are matched in the normalized
//! sentence, from the start of a word: lowercase, one space between words, and `#` for a number.

/// What a sentence must be, besides containing the cues.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// A sentence made of formula words and names.
    Statement,
    /// Names, numbers and labels, without a verb.
    Fragment,
    /// A fragment near the start of the document or in a footnote.
    FrontMatter,
}

pub struct Rule {
    pub form: Form,
    /// The longest word of each phrase goes into the prefilter, so it should be rare in prose. It
    /// must have at least four bytes, or be "@" or "©".
    pub cue: &'static str,
    /// A second cue that the sentence must contain, unless it is empty.
    pub context: &'static str,
}

const fn make_rule(form: Form, cue: &'static str, context: &'static str) -> Rule {
    Rule { form, cue, context }
}

/// Phrases with which a document refers to itself.
const SELF_REFERENCE: &str = "this work|this research|this study|this project|this paper|\
    this article|this material|this thesis|this dissertation|this publication|this report|\
    this book|this file|this document|this manuscript|this program|this software|this license|\
    this is an open|the work|the research|the present|our work|our research|the author|\
    we acknowledge|we gratefully|we also acknowledge|grant #|grant no|grant agreement|nsf |\
    diese arbeit|dieses werk|dieser artikel|diese studie|dieses projekt|ce travail|cette étude|\
    cette recherche|cet article|ces travaux|este trabajo|esta investigación|este estudio|\
    esta obra|este artículo|este trabalho|presente trabalho|esta pesquisa|questo lavoro|\
    questa ricerca|quest opera|dit onderzoek|dit werk|работа|исследование|статья|本文|本研究|\
    本课题|本项目|본 연구|이 논문|هذا البحث|هذا العمل";

pub const RULES: &[Rule] = &[
    // Copyright and licences
    make_rule(
        Form::Statement,
        "©|copyright #|copyright c #|copyright held|copyright is held|copyrights for components|\
         all rights reserved|alle rechte vorbehalten|tous droits réservés|derechos reservados|\
         direitos reservados|diritti riservati|alle rechten voorbehouden|права защищены|版权所有|\
         版權所有|無断転載|حقوق محفوظة|الحقوق محفوظة|permission to make digital|\
         permission is hereby granted|permission is granted to|personal use is permitted|\
         personal use of this material|prior specific permission|request permissions|\
         may be reproduced|without warranty of any|without any warranty|without warranties or|\
         can redistribute it|view a copy of this licen|obtain a copy of the licen",
        "",
    ),
    make_rule(
        Form::Statement,
        "licensed under|licenced under|distributed under|creative commons|lizenziert|licencia|\
         licença|licenza|лицензи",
        SELF_REFERENCE,
    ),
    make_rule(Form::Fragment, "licensed under|creative commons|copyright", ""),
    // Publishers' notices
    make_rule(
        Form::Fragment,
        "proceedings of|published by|published online|published in|printed in|isbn|issn|arxiv|\
         received #|accepted #|available online|downloaded from|preprint",
        "#",
    ),
    make_rule(
        Form::Statement,
        "published as a conference|preprint submitted to|preprint under review|\
         under review as a conference|contents lists available|journal homepage|\
         jurisdictional claims|approved for public release|accepted for publication in a future",
        "",
    ),
    // Declarations of originality
    make_rule(
        Form::Statement,
        "declare|certify|confirm that|hereby|erkläre|versichere|déclare|atteste|certifie|declaro|\
         dichiaro|verklaar|подтверждаю|заявляю|oświadczam|声明|聲明",
        "own work|own original|original work|own unaided|this thesis|this dissertation|\
         this assignment|this essay|this submission|this report|this work|plagiarism|selbständig|\
         selbstständig|eigenständig|arbeit|mémoire|thèse|travail|trabajo|tesis|trabalho|tese|tesi|\
         elaborato|scriptie|работа|praca|论文|論文",
    ),
    make_rule(
        Form::Statement,
        "been submitted|previously submitted|previously published|partial fulfil|\
         dissertation submitted|thesis submitted|dissertation presented|thesis presented",
        "degree|qualification|diploma|another person|requirements|faculty|university",
    ),
    make_rule(
        Form::Statement,
        "zur erlangung|pour l obtention|pour obtenir le grade|para optar|obtención del|\
         obtenção do|requisito parcial|conseguimento|на соискание",
        "grad|diplôme|título|grau|titolo|степени",
    ),
    // Funding and acknowledgements
    make_rule(
        Form::Statement,
        "supported by|supported in part|supported under|supported through|supported partially|\
         funded|funding|sponsored|financed|financial support|gefördert|unterstützt|financé|soutenu|\
         financiad|apoio|finanziat|gefinancierd|поддержке|за счет гранта|资助|助成|지원을|بدعم",
        SELF_REFERENCE,
    ),
    make_rule(
        Form::Statement,
        "supported by|supported in part|funded by",
        "fellowship|scholarship",
    ),
    make_rule(Form::Statement, "基金项目|funders had no role|funder had no role", ""),
    make_rule(
        Form::Statement,
        "we thank|we also thank|i thank|like to thank|wish to thank|want to thank|authors thank|\
         author thanks|thanks to|thanks also|grateful|gratitude|indebted to|acknowledge|danke|\
         bedanken|remerci|agradec|agradezco|ringrazi|благодар|感谢|感謝",
        "reviewer|referee|supervisor|advisor|adviser|helpful|valuable|useful|insightful|fruitful|\
         constructive|feedback|support from|support of|support by|support and|and support|funding|\
         donation|for providing|for sharing|discussions|betreu|gutachter|unterstützung|directeur|\
         directrice|relecteur|soutien|revisores|director|tutor|apoyo|orientador|apoio|relatore|\
         руководител|рецензент|导师|审稿|指導",
    ),
    make_rule(
        Form::Statement,
        "necessarily reflect|necessarily represent|official polic|reproduce and distribute reprints",
        "author|government",
    ),
    // Conflicts of interest, contributions, data availability and ethics
    make_rule(
        Form::Statement,
        "conflict of interest|conflicts of interest|competing|potential conflict|interessenkonflikt|\
         conflit d intérêt|conflits d intérêt|liens d intérêt|conflicto de interes|\
         conflictos de interes|conflito de interesse|conflitos de interesse|conflitto di interess|\
         конфликта интересов|利益冲突|利益相反",
        "declar|disclos|the author|none |autor|auteur|автор|作者|著者",
    ),
    make_rule(
        Form::Statement,
        "contributed equally|equal contribution|approved the final manuscript|\
         agreed to the published version|data sharing is not applicable|data sharing not applicable|\
         correspondence to|correspondence should|corresponding author|correspondence concerning|\
         autor de correspondencia|auteur correspondant|korrespondenzadresse|通讯作者|通信作者",
        "",
    ),
    make_rule(
        Form::Statement,
        "available|included in this published|verfügbar|disponible",
        "reasonable request|upon request|on request|findings of this study|the current study|\
         data availability|analysed during this|analyzed during this|auf anfrage|sur demande|\
         previa solicitud",
    ),
    make_rule(
        Form::Statement,
        "ethics|ethical|institutional review|institutional animal|helsinki|informed consent|\
         ethikkommission|comité d éthique|comité de ética|comitê de ética|comitato etico|этическ|伦理委员会",
        "was approved|were approved|was obtained|was granted|was waived|not required|\
         in accordance with|according to the|gave written|provided written|genehmigt|approuvé|\
         aprobado|aprovado|approvato|одобрен|批准",
    ),
    // Authors, affiliations and title pages
    make_rule(Form::Fragment, "@", ""),
    make_rule(
        Form::FrontMatter,
        "universi|department|departament|département|dipartimento|institut|faculty|facult|fakultät|\
         college|school of|hochschule|laborator|submitted by|submitted to|supervis|advisor|\
         instructor|professor|student id|student number|matrikel|betreuer|университет|институт|\
         кафедра|факультет|大学|大學|学院|대학교|جامعة",
        "",
    ),
];
