const LOADING =
  'loading|fetching|please wait|one moment|l[aä]dt|laden|wird geladen|bitte warten|chargement|veuillez patienter|cargando|' +
  'caricamento|carregando|a carregar|laddar|indlæser|laster|ladataan|ładowanie|wczytywanie|načítání|yükleniyor|memuat|' +
  'đang tải|загрузка|завантаження|جاري التحميل|読み込み中|加载中|載入中|正在加载|로딩 ?중|불러오는 중';
/** With its dots, or alone. "Loading dock" is a value. */
const WAITING = new RegExp(
  `^(?:\\p{L}+ )?(?:${LOADING})(?:[ ,]+[\\p{L}']+){0,4} ?(?:…|\\.{3})(?: ?please wait\\W*)?$`,
  'iu',
);
const LOADED = 'data|content|results|prices|table|chart|items|products|details|information|list|map';
const BARE = new RegExp(`^(?:${LOADING})(?: (?:the )?(?:${LOADED}))?(?:[,.]? please wait)?[.!]?$`, 'iu');
const MASKED = /\[email\sprotected\]|address is being protected from spambots/i;

/** All of those have one of these, which one quick pass finds. */
const CLUE = new RegExp(`…|\\.{3}|protected|^(?:${LOADING})`, 'i');

/** Whether a text stands in for one that a script will put there. */
export function isStandIn(text: string): boolean {
  return (text.length < 80 && WAITING.test(text)) || MASKED.test(text);
}

/** The same, where a bare "Loading" cannot be a value. */
export function saysLoading(text: string): boolean {
  return CLUE.test(text) && (isStandIn(text) || BARE.test(text));
}
