"""Tiny model-written corpora, each with two topics: school, and football."""

import itertools
from typing import NamedTuple


class Sketch(NamedTuple):
    frames: str
    """Sentences of function words, with slots for two things."""
    school: str
    football: str

    @property
    def topics(self):
        return [self.school.split("|"), self.football.split("|")]

    def texts(self):
        frames = itertools.cycle(self.frames.split("|"))
        pairs = (pair for topic in self.topics for pair in itertools.permutations(topic, 2))
        return [next(frames).format(*pair) for pair in pairs]


SKETCHES = {
    "en": Sketch(
        "The {} is not for the {}.|We have the {} and also the {}.|There was no {} with their {}.",
        "school|teacher|pupil|lesson",
        "football|stadium|referee|goalkeeper",
    ),
    "fr": Sketch(
        "Nous avons l'{} et aussi l'{}.|Il n'y a pas d'{} pour l'{}.|C'est l'{} qui est dans l'{}.",
        "école|élève|éducation|écriture",
        "équipe|entraîneur|échauffement|égalisation",
    ),
    "de": Sketch(
        "Wir haben {} und auch {}.|Es gibt keine {} für die {}.|Die {} sind nicht bei den {}.",
        "Schüler|Prüfungen|Schulbücher|Universitäten",
        "Fußbälle|Stürmer|Torhüter|Fußballplätze",
    ),
    "ru": Sketch(
        "У нас есть {} и ещё {}.|Это не {}, а {}.|Там {}, но здесь только {}.",
        "школа|учёба|учитель|музей",
        "футбол|стадион|вратарь|тайм",
    ),
    "ar": Sketch(
        "هذا هو {} في {}.|كان {} مع {} أيضاً.|إن {} ليس من {}.",
        "التعليم|المدرسة|الأستاذ|الكتاب",
        "الملعب|الفريق|المباراة|اللاعب",
    ),
    "hi": Sketch(
        "यह {} और {} है।|हमें {} के लिए {} नहीं है।|वह {} में {} भी था।",
        "शिक्षा|विद्यालय|परीक्षा|किताब",
        "खिलाड़ी|मैदान|फुटबॉल|गेंद",
    ),
    "te": Sketch(
        "ఈ {} మరియు {} ఉన్నాయి.|ఒక {} కోసం {} లేదు.|అది {} కాదు కానీ {}.",
        "పాఠశాల|విద్యార్థి|పుస్తకం|పరీక్ష",
        "క్రీడ|మైదానం|ఆటగాడు|బంతి",
    ),
    "th": Sketch(
        "เรามี{}และ{}|ไม่มี{}สำหรับ{}|{}อยู่กับ{}แล้ว",
        "โรงเรียน|หนังสือ|ครู|คำถาม",
        "ฟุตบอล|สนาม|กีฬา|ตำแหน่ง",
    ),
    "zh": Sketch(
        "我们的{}和他们的{}。|这是{}，不是{}。|因为{}，所以也有{}。",
        "学校|老师|学生|课程",
        "足球|球队|教练|球员",
    ),
    "ja": Sketch(
        "これは{}と{}です。|その{}には{}がありません。|{}も{}もあります。",
        "学校|先生|授業|宿題",
        "サッカー|選手|試合|ゴール",
    ),
    # A language with no stop list.
    "cy": Sketch(
        "Mae yna {} ac {} yn y dref.|Nid yw y {} yn y {}.|Dim {} i ni na {} i chi.",
        "ysgol|athrawon|disgyblion|gwersi",
        "chwaraewyr|dyfarnwr|pencampwriaeth|cefnogwyr",
    ),
}
