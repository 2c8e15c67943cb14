import { describe, expect, test } from "bun:test";
import { isForeign } from "../../src/conversation/titles/words.ts";
import { intentsOf, RETRY } from "./titled.ts";

/** One story in each language. The code is in English, so none of it has a word of the edit. */
const STORIES = [
  {
    language: "Chinese",
    problem: "周五下单经常失败，是什么原因？",
    offer:
      "我看了日志，支付网关大约每五十次调用就会超时一次，目前失败后不会再试。\n\n要不要我给支付加上带退避的自动重试？",
    vague: "继续处理剩下的问题",
    step: "明白了。现在给支付调用加上超时后的自动重试：",
    order: "支付网关超时的时候请自动重试三次",
    aside: "我的股票期权要交多少税？",
    answer: "这取决于持有时间。需要我帮你估算一下吗？",
    options: "有两个办法：\n\n1. 支付超时后自动重试\n2. 把缩略图移到队列里\n\n你想用哪个？",
    pick: "第1个",
    summary: "已完成。支付超时后现在会自动重试三次。",
    yes: "好的，就按你说的做吧",
    retry: "重试",
  },
  {
    language: "Japanese",
    problem: "金曜日に注文がよく失敗します。原因は？",
    offer:
      "ログを見たところ、決済ゲートウェイが時々タイムアウトしています。\n\n決済にバックオフ付きの再試行を追加しましょうか？",
    vague: "残りの問題も対応してください",
    step: "わかりました。決済がタイムアウトしたら再試行するようにします。",
    order: "決済がタイムアウトしたら三回まで再試行して",
    aside: "株の税金はいくらですか？",
    answer: "保有期間によります。見積もりましょうか？",
    options:
      "方法は二つあります。\n\n1. 決済のタイムアウト時に再試行する\n2. サムネイルをキューに移す\n\nどちらにしますか？",
    pick: "1で",
    summary: "完了しました。決済がタイムアウトすると三回まで再試行します。",
    yes: "はい、それでお願いします",
    retry: "再試行",
  },
  {
    language: "German",
    problem: "Freitags schlagen viele Bestellungen fehl, woran liegt das?",
    offer:
      "Der Zahlungsanbieter antwortet bei jedem fünfzigsten Aufruf nicht rechtzeitig.\n\nSoll ich fehlgeschlagene Zahlungen automatisch wiederholen lassen?",
    vague: "kümmere dich bitte noch um die übrigen Punkte",
    step: "Verstanden. Ich lasse fehlgeschlagene Zahlungen jetzt mit Wartezeit wiederholen:",
    order: "Wiederhole eine Zahlung dreimal, wenn der Anbieter nicht antwortet",
    aside: "Wie viel Steuer zahle ich auf meine Aktien?",
    answer: "Das kommt auf die Haltedauer an. Soll ich es überschlagen?",
    options:
      "Es gibt zwei Wege:\n\n1. Fehlgeschlagene Zahlungen automatisch wiederholen\n2. Vorschaubilder in eine Warteschlange verlegen\n\nWelchen nehmen wir?",
    pick: "nimm 1",
    summary: "Fertig. Fehlgeschlagene Zahlungen werden jetzt dreimal wiederholt.",
    yes: "ja, das klingt für mich gut, mach das bitte so",
    retry: "wiederhol",
  },
  {
    language: "Spanish",
    problem: "Los viernes fallan muchos pedidos, ¿por qué?",
    offer:
      "La pasarela no responde a tiempo en una de cada cincuenta llamadas a `charge`.\n\n¿Quieres que reintente el pago con espera creciente?",
    vague: "arregla también los demás problemas",
    step: "Entendido. Ahora añado reintentos al pago cuando la pasarela no responde.",
    order: "Reintenta el pago tres veces si la pasarela no responde",
    aside: "¿Cuánto pago de impuestos por mis acciones?",
    answer: "Depende del plazo. ¿Quieres que lo calcule?",
    options:
      "Hay dos caminos:\n\n1. Reintentar el pago cuando la pasarela no responde\n2. Mover las miniaturas a una cola\n\n¿Cuál prefieres?",
    pick: "la 1",
    summary: "Listo. Ahora `retryPayment` reintenta el pago hasta tres veces.",
    yes: "sí, me parece bien, hazlo así por favor",
    retry: "reintent",
  },
  {
    language: "Russian",
    problem: "По пятницам часто не проходят заказы, почему?",
    offer: "Платёжный шлюз иногда не отвечает вовремя.\n\nДобавить повтор платежа с растущей задержкой?",
    vague: "исправь оставшиеся замечания тоже",
    step: "Понял. Добавляю повтор платежа при таймауте шлюза.",
    order: "Повторяй платёж трижды, если шлюз не отвечает",
    aside: "Какой налог я плачу с акций?",
    answer: "Зависит от срока. Посчитать?",
    options:
      "Есть два пути:\n\n1. Повторять платёж при таймауте шлюза\n2. Вынести миниатюры в очередь\n\nКакой выбираем?",
    pick: "давай 1",
    summary: "Готово. Платёж теперь повторяется до трёх раз.",
    yes: "да, давай так и сделаем, пожалуйста",
    retry: "повтор",
  },
];

describe.each(STORIES)(
  "in $language",
  ({ problem, offer, yes, vague, step, order, aside, answer, options, pick, summary, retry }) => {
    const title = expect.stringMatching(new RegExp(retry, "i"));

    test("a go-ahead takes the offer, and a choice its option", () => {
      const intents = intentsOf(
        (talk) => talk.prompt(problem).reply(offer).prompt(yes).write("yes.ts", RETRY),
        (talk) => talk.prompt(problem).reply(options).prompt(pick).write("pick.ts", RETRY),
      );
      const expected = { title, source: "proposal", request: problem };
      expect(intents).toMatchObject({ "yes.ts": expected, "pick.ts": expected });
    });

    test("a vague prompt takes the step or the summary, and a clear one stays", () => {
      const intents = intentsOf(
        (talk) => talk.prompt(vague).reply(step).write("step.ts", RETRY),
        (talk) => talk.prompt(vague).write("summary.ts", RETRY).reply(summary),
        (talk) => talk.prompt(order).reply(step).write("order.ts", RETRY).reply(summary),
      );
      expect(intents).toMatchObject({
        "step.ts": { title, source: "step" },
        "summary.ts": { title, source: "step" },
        "order.ts": { title: order, source: "prompt" },
      });
    });

    test("an aside stays out, and with nothing to tell two offers apart so do both", () => {
      const lead = (talk) => talk.prompt(problem).reply(offer).prompt(aside).reply(answer).prompt(yes);
      const intents = intentsOf(
        (talk) => lead(talk).reply(step).write("told.ts", RETRY).reply(summary),
        (talk) => lead(talk).write("silent.ts", RETRY),
      );
      expect(intents).toMatchObject({
        "told.ts": { title, request: problem },
        "silent.ts": { source: "prompt", request: null, proposal: null },
      });
    });
  },
);

test("a foreign name does not make an English text foreign", () => {
  expect(isForeign("Add the café to the list for São Paulo")).toBe(false);
  expect(isForeign("Añade el café de São Paulo")).toBe(true);
});
