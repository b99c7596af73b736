//! Descriptions, which agents write too, as HTML that can run nothing and load nothing.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

/// HTML in the source is shown as text, and an image becomes a link to it.
pub fn render_markdown(source: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let events = Parser::new_ext(source, options).map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Event::Text(text),
        Event::Start(Tag::HtmlBlock) => Event::Start(Tag::Paragraph),
        Event::End(TagEnd::HtmlBlock) => Event::End(TagEnd::Paragraph),
        Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
            Event::Start(Tag::Link { link_type, dest_url, title, id })
        }
        Event::End(TagEnd::Image) => Event::End(TagEnd::Link),
        Event::TaskListMarker(done) => Event::Text(if done { "☑ " } else { "☐ " }.into()),
        Event::SoftBreak => Event::HardBreak,
        other => other,
    });
    let mut rendered = String::new();
    html::push_html(&mut rendered, events);
    ammonia::Builder::default()
        .url_schemes(["http", "https", "mailto"].into())
        .url_relative(ammonia::UrlRelative::Deny)
        .clean(&rendered)
        .to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_stays_text_and_nothing_loads() {
        let rendered =
            render_markdown("**b** <script>x</script> ![cat](https://example.org/c.png) [j](javascript:x)");
        assert_eq!(
            rendered.replace(" rel=\"noopener noreferrer\"", ""),
            "<p><strong>b</strong> &lt;script&gt;x&lt;/script&gt; <a href=\"https://example.org/c.png\">cat</a> <a>j</a></p>\n"
        );
    }
}
