//! Hands each call to the engine or the shell.

use clawtray_engine::{Error, Result, Urge, model::fields::read, remote::Token, render_markdown};
use tauri::{Manager, Url, Window};

use super::{
    Call, Reply,
    protocol::{Desktop, Start},
    safety::{aside, encrypt, erase_browser_storage, unlock},
    transfer,
};
use crate::{autostart, shell::shell, shortcut, web_window, windows};

/// Local calls block this worker while they use the disk, which is quicker than a hop to another thread.
pub async fn dispatch(window: Window, call: Call) -> Result<Reply> {
    let app = window.app_handle();
    let shell = shell(app);
    let engine = &shell.engine;
    Ok(match call {
        Call::Ping => Reply::Ping(()),
        Call::Start => Reply::Start(Start {
            state: engine.view_state()?,
            settings: engine.settings()?,
            status: engine.status()?,
            has_tasks: engine.has_tasks()?,
            today: engine.today(),
        }),
        Call::TakePlace => Reply::TakePlace(windows::take_place()),
        Call::Desktop => Reply::Desktop(Desktop {
            start_at_login: autostart::is_on(app),
            has_global_shortcuts: !clawtray_desktop::is_wayland(),
        }),
        Call::StartAtLogin { on } => Reply::StartAtLogin(
            autostart::set(app, on)
                .map_err(|error| Error::Refused(format!("Start at login was not changed: {error}")))?,
        ),
        Call::CloseWindow => {
            windows::close(&window);
            Reply::CloseWindow(())
        }
        Call::Quit => {
            crate::shell::exit(app);
            Reply::Quit(())
        }
        Call::Stay => {
            windows::open_main(app, None);
            Reply::Stay(())
        }
        Call::OpenWebDashboard => Reply::OpenWebDashboard(web_window::show(app).await?),
        Call::OpenLink { url } => Reply::OpenLink(open_link(&url)?),

        Call::Pages { asked } => Reply::Pages(
            asked.iter().map(|it| engine.page(&it.query, it.offset, it.limit)).collect::<Result<_>>()?,
        ),
        Call::IdsIn { query, offset, count } => Reply::IdsIn(engine.ids_in(&query, offset, count)?),
        Call::Locate { query, id } => Reply::Locate(engine.locate(&query, id)?),
        Call::Overview => Reply::Overview(engine.overview()?),
        Call::CurrentId { id } => Reply::CurrentId(engine.current_id(id)?),
        Call::Detail { id } => Reply::Detail(engine.detail(id)?.map(Box::new)),
        Call::FieldIn { ids, field } => {
            Reply::FieldIn(aside(engine, move |engine| engine.field_in(&ids, &field)).await?)
        }
        Call::Markdown { source } => Reply::Markdown(render_markdown(&source)),

        Call::AddTask { fields } => Reply::AddTask(engine.add_task(&fields)?),
        Call::PreviewQuickAdd { text, literal } => {
            Reply::PreviewQuickAdd(engine.preview_quick_add(&text, literal)?)
        }
        Call::QuickAdd { text, literal, defaults } => {
            Reply::QuickAdd(engine.quick_add(&text, literal, &defaults)?)
        }
        Call::UnfinishedLine => Reply::UnfinishedLine(engine.unfinished_line(window.label())?),
        Call::KeepUnfinishedLine { text } => {
            Reply::KeepUnfinishedLine(engine.keep_unfinished_line(window.label(), text)?)
        }
        Call::LastEdit => Reply::LastEdit(engine.last_edit()?),
        Call::EditTasks { edit } => Reply::EditTasks(engine.edit_tasks(&edit)?),
        Call::ReplaceWithCopy { id, set } => Reply::ReplaceWithCopy(engine.replace_with_copy(id, &set)?),
        Call::EditProject { edit } => Reply::EditProject(engine.edit_project(&edit)?),
        Call::EditView { edit } => Reply::EditView(engine.edit_view(&edit)?),
        Call::OpenView { id } => Reply::OpenView(engine.open_view(id)?),
        Call::Undo => Reply::Undo(engine.undo()?),
        Call::Redo => Reply::Redo(engine.redo()?),

        Call::Import { options, again } => Reply::Import(transfer::import(&window, options, again).await?),
        Call::Export { format } => Reply::Export(transfer::export(&window, format).await?),

        Call::ChangeSettings { changes } => {
            if let Some(keys) = read::<String>(&changes, "shortcut") {
                shortcut::bind(app, &keys)
                    .map_err(|error| Error::Refused(format!("That shortcut can't be used: {error}")))?;
            }
            Reply::ChangeSettings(engine.change_settings(&changes)?)
        }
        Call::ChangeViewState { changes } => Reply::ChangeViewState(engine.change_view_state(&changes)?),

        Call::Status => Reply::Status(engine.status()?),
        Call::Queue { limit } => Reply::Queue(engine.queue(limit)?),
        Call::Failed { limit } => Reply::Failed(engine.failed(limit)?),
        Call::Retry { id } => Reply::Retry(engine.retry(id.as_deref())?),
        Call::Discard { id } => Reply::Discard(engine.discard(&id)?),
        Call::Conflicts { limit } => Reply::Conflicts(engine.conflicts(limit)?),
        Call::ResolveConflict { id, resolution } => {
            Reply::ResolveConflict(engine.resolve_conflict(id, &resolution)?)
        }
        Call::ResolveAll { side } => Reply::ResolveAll(engine.resolve_all(side)?),
        Call::Roster { fresh: false } => Reply::Roster(engine.roster()?),

        Call::AllTasks => Reply::AllTasks(aside(engine, |engine| engine.all_tasks()).await?),
        Call::ClearQueue => {
            Reply::ClearQueue(shell.online(|engine| async move { engine.clear_queue().await }).await?)
        }
        Call::ClearState => {
            Reply::ClearState(shell.online(|engine| async move { engine.clear_state().await }).await?)
        }
        Call::Recovered { limit } => Reply::Recovered(engine.recovered(limit)?),
        Call::ApplyRecovered { id } => Reply::ApplyRecovered(engine.apply_recovered(id.as_deref())?),
        Call::DiscardRecovered { id } => Reply::DiscardRecovered(engine.discard_recovered(id.as_deref())?),
        Call::Recovery => Reply::Recovery(engine.recovery()?),
        Call::DismissRecovery => Reply::DismissRecovery(engine.dismiss_recovery()?),
        Call::Backups => Reply::Backups(engine.backups()?),
        Call::BackUp => Reply::BackUp(aside(engine, |engine| engine.back_up()).await?),
        Call::RestoreBackup { name } => Reply::RestoreBackup(
            shell.online(|engine| async move { engine.restore_backup(&name).await }).await?,
        ),

        Call::MirrorStart => Reply::MirrorStart(engine.mirror_start()?),
        Call::Mirror { cursor } => Reply::Mirror(aside(engine, |engine| engine.mirror(cursor)).await?),
        Call::SavedState => Reply::SavedState(aside(engine, |engine| engine.saved_state()).await?),
        Call::Salvage { found } => Reply::Salvage(aside(engine, |engine| engine.salvage(found)).await?),
        Call::Conceal { shelf, record } => Reply::Conceal(engine.conceal(shelf, record)?),
        Call::Reveal { shelf, records } => Reply::Reveal(engine.reveal(shelf, records)?),
        Call::EraseBrowserStorage => Reply::EraseBrowserStorage(erase_browser_storage(app)?),

        Call::Encryption => Reply::Encryption(engine.encryption()),
        Call::Encrypt { passphrase, renew } => {
            Reply::Encrypt(aside(engine, move |engine| encrypt(&engine, passphrase, renew)).await?)
        }
        Call::Decrypt => Reply::Decrypt(aside(engine, |engine| engine.turn_encryption_off()).await?),
        Call::Unlock { secret } => Reply::Unlock(aside(engine, |engine| unlock(&engine, secret)).await?),

        Call::Connect { address, token, on_other } => {
            let token = Token::parse(&token)?;
            Reply::Connect(
                shell.online(|engine| async move { engine.connect(&address, token, on_other).await }).await?,
            )
        }
        Call::Sync { full } => {
            let urge = if full { Urge::Full } else { Urge::Now };
            Reply::Sync(shell.online(|engine| async move { engine.sync(urge).await }).await?)
        }
        Call::Roster { fresh: true } => {
            Reply::Roster(shell.online(|engine| async move { engine.fresh_roster().await }).await?)
        }
        Call::History { id } => {
            Reply::History(shell.online(|engine| async move { engine.history(id).await }).await?)
        }
        Call::Act { id, action } => {
            Reply::Act(shell.online(|engine| async move { engine.act(id, action).await }).await?)
        }
    })
}

/// Any other scheme could start a program.
pub fn open_link(url: &str) -> Result<()> {
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "mailto"));
    let url = url.ok_or_else(|| Error::Refused("Only web and mail links can be opened.".into()))?;
    tauri_plugin_opener::open_url(url, None::<&str>)
        .map_err(|error| Error::Refused(format!("The link could not be opened: {error}")))
}
