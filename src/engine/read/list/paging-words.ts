const whole = (...patterns: string[]): RegExp => new RegExp(`^(?:${patterns.join('|')})$`, 'iu');

/** What a control that turns the page says, once arrows and digits are taken off. */
export const NEXT = whole(
  '((go|skip) to (the )?)?next( \\p{L}+){0,2}|older( \\p{L}+)?|forward',
  'weiter|vor|vorwärts|(zur )?nächste[nr]?( \\p{L}+)?|ältere( \\p{L}+)?',
  '(\\p{L}+ )?(suivante?s?|siguientes?|seguinte|successiv[aoi]|următoarea?|berikutnya|selanjutnya)( página)?',
  'próxim[ao]s?( página)?|avanti|prossima( pagina)?|següent|înainte',
  '(volgende|nästa|næste|neste|seuraava|järgmine|następn[ayе]|dalej|další|ďalšia|következő|sljedeća|naslednja|sonraki|ileri)( \\p{L}+)?',
  '(далее|дальше|впер[её]д|след|следующ\\p{L}+|далі|наступн\\p{L}+|следваща|επόμεν\\p{L}+)( \\p{L}+)?',
  '(الصفحة )?التالي[ة]?|(לעמוד )?הבא|(صفحه )?بعدی?|अगला( पृष्ठ)?|(หน้า)?ถัดไป|(trang )?(sau|tiếp( theo)?)',
  '次(へ|ページへ?|のページへ?|の ?件へ?)?(進む|を表示)?|[下后後]一?[页頁]|다음( ?페이지)?(로| ?이동)?',
  '(nākam|tālāk|kitas|toliau|edasi|næsta|nasledujúc|následujíc|sledeć|iduć|следећ|следн|напред|келесі|növbəti|tovább|seterusnya|susunod|hurrengo)\\p{L}*( \\p{L}+)?',
  '(পরবর্তী|পরের|அடுத்த\\p{M}?|आगे|اگلا|შემდეგი|հաջորդ|ต่อไป|หน้าต่อไป)( [\\p{L}\\p{M}]+)?',
  '(\\p{L}+ ){1,2}(plus anciens|antigu[ao]s|mais antig[ao]s|meno recenti)|(oudere|äldre|ældre|eldre|starsze|starší|vanhemmat)( \\p{L}+)?',
);
export const MORE = whole(
  '((load|show|view|see|fetch|get) )?more( \\p{L}+){0,2}|(load|show) (next|older)( \\p{L}+)?',
  '(mehr|weitere)( \\p{L}+){0,2}|((voir|afficher|charger) )?plus( de \\p{L}+| d.\\p{L}+)?',
  '((ver|cargar|mostrar|carregar) )?(más|mais)( \\p{L}+)?|(mostra|carica|vedi) altr[oi]( \\p{L}+)?',
  '((toon|laad) )?meer( \\p{L}+){0,2}|(visa|ladda|vis|last) (fler|mer|flere)|näytä lisää|(pokaż|załaduj|wczytaj) więcej',
  '(načíst|zobrazit) (další|více)|daha fazla( \\p{L}+)?|(показать|загрузить) (ещ[её]|больше)|показати ще',
  'もっと(見る|みる|読み込む)|さらに(表示|読み込む)|(加载|查看|显示|載入)更多|더 ?보기|(عرض|تحميل) المزيد|xem thêm',
);
/** Of those, the ones that ask for more of the same, where a bare "more" may open a menu or a text. */
export const LOADS =
  /load|fetch|results|laden|charger|cargar|carregar|carica|laad|ladda|załaduj|wczytaj|načíst|загрузить|показать|読み込|加载|載入|تحميل/iu;
export const BACK = whole(
  '(go to )?(the )?(prev|previous|newer|back|first)( \\p{L}+){0,2}|zurück|(vorherige|erste|neuere)( \\p{L}+)?',
  '(page )?(précédente?|premi[eè]re?)( page)?|(página |pagina )?(anterior|precedente)|primer[ao]|vorige( pagina)?',
  '(föregående|forrige|edellinen|poprzedni|předchozí|előző|önceki|sebelumnya|назад|пред|попередн|перва)\\p{L}*( \\p{L}+)?',
  '前(へ|のページへ?)|最初へ?|[上前]一?[页頁]|首页|第一[页頁]|이전( ?페이지)?|처음|السابق|הקודם|قبلی',
);
export const LAST = whole(
  '(go to )?(the )?(last|end|oldest)( page)?|(letzte|ende)( seite)?|(derni[eè]re?|fin)( page)?|[úu]ltim[ao]( p[aá]gina)?',
  '(laatste|sista|ostatni|poslední|utolsó|son|последн|остання|(в )?конец)\\p{L}?\\p{L}?( \\p{L}+)?',
  '最後へ?|最[後后末終]一?[页頁]|[末尾][页頁]|마지막( ?페이지)?|맨 ?끝',
);
/** "Next article" and "next month" lead to another thing, and not to more of the list. */
export const ANOTHER_THING =
  /\b(article|post|story|entry|chapter|lesson|topic|thread|product|item|recipe|slide|image|photo|video|step|day|week|month|year|artikel|beitrag|bild|monat)\b|[記记]事|[篇章月]|запись|статья/iu;
export const FORWARD_ARROW = /^[>›»→⟩❯▶►▸⇒➔➜⟶〉＞≫]$/u;
export const DOUBLE_ARROW = /^(?:[>›»＞▶►] ?[>›»＞▶►|]+|⇥|⏭)$/u;
export const BACK_ARROW = /^\|?[<‹«←⟨❮◀◄◂⇐⟵〈＜≪]+$/u;
export const NEXT_NAME = /(^|[^a-z])(next|forward|older)|next([^a-z]|$)/;
export const RIGHT_NAME = /(chevron|arrow|angle|caret|arr|icon)[-_ ]?(circle[-_])?right|right[-_]?arrow/;
export const MORE_NAME = /(load|show|view)[-_]?more|(^|\s)more([-_](button|btn|link))?(\s|$)/;
export const BACK_NAME = /(^|[^a-z])(prev|previous|first|newer)([^a-z]|$)|(chevron|arrow|angle|caret)s?[-_]left/;
export const LAST_NAME =
  /(^|[^a-z])last([^a-z]|$)|(^|\s)end(\s|$)|double[-_]?(chevron|right|arrow)|(chevrons|angles)-right/;
export const CURRENT_NAME = /current|active|selected|(^|[\s_-])(on|now|cur|here|this)([\s_-]|$)/;
export const PAGER_NAME = /pagina|pager|paging|page[-_]?(nav|num|link|list|bar|box|item)|pages\b|nav-links/;
/** Things with a "next" of their own. */
export const WIDGET_NAME =
  /carousel|slide|slick|swiper|gallery|calendar|datepicker|lightbox|owl-|splide|glide|banner|player|modal|wizard|(^|[\s_-])tabs?(\s|$)/;
export const ANOTHER_LIST = /comment|review|repl(?:y|ies)|related/;
/** Parameters that change which rows a list has, or their order. */
export const VIEW_PARAMETER =
  /sort|order|dir|view|lang|locale|filter|cat|tag|brand|colou?r|size|limit|type|kind|chapter|step|tab|per|show|rating|stars|year|month|day|date|slide|qty|quantity|^(q|s|id)$/i;
/** An address that does something when it is visited. */
export const ACTION =
  /delete|remove|log-?(?:out|off)|sign-?out|subscribe|vote|add[-_]?to|csrf|nonce|[?&](?:action|do|cmd)=/i;
export const CURSOR_PARAMETER = /cursor|after|token|next|since|before|until|continu|max/i;

/** A control's words without the arrows, counts and punctuation around them. */
export function lettersAndSpaces(text: string): string {
  return text.replace(/[^\p{L}\p{M}'’]+/gu, ' ').trim();
}
