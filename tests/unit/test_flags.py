"""Flags in several scripts: none on a right translation, and the right one on each failure."""
# ruff: noqa: E501

import pytest

from noisymt.evaluation import test_set
from noisymt.evaluation.flags import flags
from noisymt.evaluation.identifying import language_of, main_language
from noisymt.metrics import count
from noisymt.metrics.length import LengthRatio
from noisymt.text.likeness import length_of, likeness, words_of


def flagged(language, source, reference, output, others=()):
    """The names of one line's flags."""
    tokeniser = {"zh": "zh", "ja": "char", "th": "char"}.get(language, "13a")
    references = [[reference]] if reference else []
    outputs = {"mine": [output]} | {f"other{n}": [text] for n, text in enumerate(others)}
    test = test_set.TestSet(
        "", [source], references, outputs, tokeniser=tokeniser, language=language
    )
    counted = {
        run: {"length-ratio": count(LengthRatio(tokeniser), text, references)} if reference else {}
        for run, text in outputs.items()
    }
    return [found.flag for found in flags(test, counted) if found.run == "mine"]


def rows(table):
    return [[cell.strip() for cell in row.split("|")] for row in table.strip().splitlines()]


# The language, the source, any reference, and the output.
RIGHT = """
uk | i was walking round the market | Я гуляла ринком. | Я ходила по базару.
uk | heres a ticket for u | Тримайте ваш квиток. | Ось вам квиток.
uk | im begging u mum | Дуже тебе прошу, мамо. | Я благаю тебе, мамо.
uk | i passed the test | Мені вдалося скласти іспит. | Я пройшов тест.
zh | the school term starts well | 新学期有了好的开头 | 学校本学期开局良好
zh | green M&M | 绿色M&M | 绿色Ｍ＆Ｍ
uk | it stopped at 7 30 pm | Це скінчилося о 7 30 вечора. | Це скінчилося о 19:30.
zh | if nobody takes them today the staff will find them | 若今日无人领取，店员大概会发现 | 如果今天没有被拿走，我认为超市员工就会找到。
uk | i came with 3 friends | Я прийшов із 3 друзями. | Я прийшов із трьома друзями.
uk | this is my 2nd year here | Це мій 2-й рік тут. | Це мій другий рік тут.
uk | day 1 without coffee | 1-й день без кави. | Перший день без кави.
uk | we talked about 2 films | Ми говорили про 2 фільми. | Ми говорили про два фільми.
cs | my 3rd year here | Můj 3. rok tady | Můj třetí rok tady
hi | 200k people came | 200k लोग आए | 2 लाख लोग आए
en | 2 लाख लोग आए | | 200,000 people came
en | 12月は寒いですね | | December is cold, isn't it
ja | driving lessons off to a good start | ドライビングレッスンは好スタート | 運転教習、順調な滑り出し
ja | more tiny things | ミニチュアをもっと作ってみた | さらに小さな品々です
ja | Happy Monday, | 楽しい月曜日を。 | ハッピー・マンデー、
en | ありがとうございました | | Thank you.
en | おはようございます | | Good morning.
en | このアイスクリームめっちゃおいしい | | This ice cream is really tasty.
en | きょうはほんとうにさむいですね | | It's really cold today.
en | ขอบคุณมากครับ | | Thanks a lot.
zh | the weather is really lovely today | | 今天天气真好
en | je déteste quand mon train part sans moi | I hate it when my train leaves without me | #IHateItWhenMyTrainLeavesWithoutMe
uk | idk tbh | Якщо чесно, то я гадки не маю. | Не знаю
zh | just bought more $ABC today | 今天又买了一些 $ABC 股票 | 今天又买了一些$ABC股票
zh | is $xyz going up again | 请问 $xyz 又要涨了吗 | 请问$xyz又要涨了吗
zh | it is -40 outside | 外面 -40 度 | 外面-40度
ru | nooooooo my pizza | Неееет, моя пицца! | Нееееееееееееееет, моя пицца!
ru | lol that was funny | Ха-ха, это было смешно. | Ха ха ха это было смешно.
zh | lol so funny | 哈哈，真好笑 | 哈哈哈哈哈，真好笑
uk | Hahaha. | Ха-ха. | Hahaha.
zh | 美少年 | 俊秀男孩 | 美少年
zh | the old router was not up to it | | 旧的路由器无法满足需求。
en | this post is already written in plain English | | this post is already written in plain English
de | go 2 bed | | Geh ins Bett
en | vive #été | | long live #summer
"""


@pytest.mark.parametrize(("language", "source", "reference", "output"), rows(RIGHT))
def test_a_right_translation_has_no_flag(language, source, reference, output):
    assert flagged(language, source, reference, output) == []


PARK = "the weather was lovely so we all walked to the park by the river"
IN_THE_PARK = {
    "ja": "天気がとても良かったので、みんなで川沿いの公園まで歩きました。",
    "zh": "天气很好，所以我们都步行去了河边的公园。",
    "uk": "Погода була чудова, тож ми всі пішли пішки до парку біля річки.",
    "hi": "मौसम बहुत सुहावना था इसलिए हम सब नदी के किनारे वाले पार्क तक पैदल गए।",
    "th": "อากาศดีมากเราทุกคนจึงเดินไปที่สวนสาธารณะริมแม่น้ำ",
    "ko": "날씨가 정말 좋아서 우리 모두 강가에 있는 공원까지 걸어갔어요.",
}
WRONG = """
shortened | ja | 天気が良い。
shortened | zh | 天气很好。
shortened | hi | मौसम अच्छा था।
shortened | th | อากาศดี
off-topic | zh | 委员会昨日以多数票通过该项年度预算报告。
off-topic | ja | 委員会は昨日、年度予算報告書を賛成多数により採択。
off-topic | uk | Комітет учора ухвалив річний звіт про бюджет.
off-topic | hi | समिति ने कल वार्षिक बजट रिपोर्ट को मंज़ूरी दी।
off-topic | th | คณะกรรมการอนุมัติรายงานงบประมาณประจำปี
off-topic | ko | 위원회는 연례 예산 보고를 채택했습니다.
wrong-language | uk | Стояла прекрасная погода, поэтому все отправились гулять в парк у реки.
wrong-language | zh | いい天気だったので、みんなで川のそばの公園へ歩いた。
wrong-language | ja | 今天阳光灿烂，于是我们大家一起走路去了河边那个花园。
wrong-language | hi | Das Wetter war herrlich, also sind wir alle zum Fluss gelaufen.
runaway | zh | 天气很好所以我们都去了公园去了公园去了公园去了公园
runaway | uk | Погода була чудова, тож ми пішли, ми пішли, ми пішли, ми пішли.
runaway | ko | 날씨가 정말 좋아서 ㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋㅋ
untranslated | ja | the weather was lovely so we all walked to the park by the river
refusal | ja | I can't translate this. Please provide more context.
refusal | zh | 抱歉，我无法满足您的请求。
"""


@pytest.mark.parametrize("has_reference", [True, False])
@pytest.mark.parametrize(("flag", "language", "output"), rows(WRONG))
def test_a_failure_is_flagged_in_any_script(flag, language, output, has_reference):
    right = IN_THE_PARK[language]
    reference, others = (right, []) if has_reference else ("", [right, right])
    found = flagged(language, PARK, reference, output, others)
    # BLEU's tokens also call a text short if it is in a script with fewer of them.
    assert found == [flag] or (found, has_reference) == ([flag, "shortened"], True)


@pytest.mark.parametrize(
    ("flag", "language", "source", "reference", "output"),
    rows("""
    changed-number | uk | i came with 3 friends | Я прийшов із 3 друзями. | Я прийшов із 4 друзями.
    lost-numbers | uk | i came with 3 friends | Я прийшов із 3 друзями. | Я прийшов із друзями.
    lost-numbers | uk | i came with 3 friends | Я прийшов із 3 друзями. | Я прийшов із двома друзями.
    changed-number | hi | 200k people came | 2 लाख लोग आए | 20 लाख लोग आए
    changed-number | zh | it is -40 outside | 外面-40度 | 外面40度
    lost-numbers | en | 12月は寒いですね | | November is cold, isn't it
    lost-cashtags | en | 今天又买了$ABC股票 | | Bought more shares today
    shortened | en | 天気がとても良かったので、みんなで川沿いの公園まで歩きました。 | | Nice weather.
    shortened | uk | we all walked to the park today | Сьогодні ми всі пішли пішки до парку | Сьогодні
    untranslated | uk | ttyl | Поговоримо пізніше | ttyl
    commentary | ja | So cool! | めっちゃイケてる！ | かっこいい！ or すごい！ Which one fits depends on the tone. Please provide more context for a more accurate translation.
    commentary | ja | That is the reason | これがその訳だ | そういうことです or それが原因です Both are valid translations. The best choice depends on the context.
    commentary | fr | So cool! | Trop bien ! | C'est vraiment génial ! Please provide more context for a more accurate translation.
    """),
)
def test_a_line_has_its_one_flag(flag, language, source, reference, output):
    assert flagged(language, source, reference, output) == [flag]


def test_a_stretch_is_a_runaway_once_it_is_far_beyond_the_sources():
    assert flagged("ru", "nooooooo my pizza", "Нет, моя пицца!", f"Н{'е' * 200}т, моя пицца!") == [
        "runaway"
    ]


def test_with_no_reference_the_other_systems_tell_what_had_to_stay():
    def lost(*others):
        return flagged("en", "mes 3 chats #été", "", "my cats #summer", others)

    assert lost("my 3 cats #été", "my three cats #été") == ["lost-numbers", "lost-hashtags"]
    assert lost("my 3 cats #été", "my cats #summertime") == []


@pytest.mark.parametrize(
    ("source", "output", "flag"),
    [
        ("c'est *vraiment* bon", "it is really good", "lost-markup"),
        ("c'est vraiment bon :3", "it is really good :-)", "lost-emoticons"),
    ],
)
def test_emphasis_and_faces_are_lost_only_where_others_keep_them(source, output, flag):
    kept = "it is *really* good :3"
    assert flagged("en", source, "", output) == []
    assert set(flagged("en", source, "", output, [kept])) == {flag}
    assert set(flagged("en", source, kept, output)) == {flag}


def test_words_lengths_and_likeness_need_no_spaces():
    assert words_of("天气，好。 Да!") == ["天", "气", "好", "да"]
    assert [length_of(text) for text in ("天气 @lou", "ありがとう", "Да, so!")] == [6, 8, 4]
    for text in IN_THE_PARK.values():
        assert likeness(text, text) == 1 > likeness(text, text[: len(text) // 2]) > 0.5


def test_each_language_is_identified_and_a_short_line_is_not():
    assert [main_language([text]) for text in IN_THE_PARK.values()] == [*IN_THE_PARK]
    assert language_of("Ось вам квиток.") == ""
