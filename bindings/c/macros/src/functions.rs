//! From a safe function to its exported shell.

use kke_c_api::{Form, Function, Member};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use syn::{FnArg, ItemFn, Result};

pub fn export(mut item: ItemFn) -> Result<TokenStream> {
    let function = Function::parse(&item)?;
    for input in &mut item.sig.inputs {
        if let FnArg::Typed(typed) = input {
            typed.attrs.clear();
        }
    }

    // C may pass any bits by value, so they are no Rust value until they have been checked.
    let parameters = function.lowered().into_iter().map(|(name, spelled)| {
        let is_value = function.parameters.iter().any(|known| known.name == name && known.form == Form::Value);
        let spelled = if is_value { format!("std::mem::MaybeUninit<{spelled}>") } else { spelled };
        syn::parse_str::<FnArg>(&format!("{name}: {spelled}"))
    });
    let parameters = parameters.collect::<Result<Vec<_>>>()?;
    let (reads, arguments): (Vec<_>, Vec<_>) = function.parameters.iter().map(read).unzip();
    let lists = function.parameters.iter().filter(|parameter| parameter.form == Form::List).map(|list| &list.name);

    let (name, symbol) = (&function.name, function.name.to_string());
    let mut call = quote!(#name(#(#arguments),*)?);
    if function.result.is_some() {
        call = quote!(Out::new(result).map_err(|error| error.inside("result"))?.write(#call));
    }
    Ok(quote! {
        #item

        #[allow(unsafe_code, unused_imports, unused_unsafe, clippy::undocumented_unsafe_blocks)]
        const _: () = {
            use crate::boundary::{Out, guard, read, slice_mut};

            #[unsafe(export_name = #symbol)]
            unsafe extern "C" fn exported(#(#parameters),*) -> crate::status::Status {
                guard(#symbol, &|| unsafe {
                    #(#reads)*
                    #call;
                    #(#lists.finish()?;)*
                    Ok(())
                })
            }
        };
    })
}

/// The statement that checks a parameter, and the argument that the safe function then gets.
fn read(parameter: &Member) -> (TokenStream, TokenStream) {
    let (name, rules) = (&parameter.name, crate::rules(parameter));
    let (label, count) = (name.to_string(), format_ident!("{name}_count"));
    let (checked, argument) = match parameter.form {
        Form::Value => (quote!(read(#name.as_ptr(), #rules)), quote!(#name)),
        Form::Pointer if parameter.marks.optional => {
            (quote!((!#name.is_null()).then(|| read(#name, Default::default())).transpose()), quote!(#name.as_ref()))
        }
        Form::Pointer => (quote!(read(#name, #rules)), quote!(&#name)),
        Form::Text => (quote!(Text::new(#name, #rules)), quote!(&#name)),
        Form::Slice => (quote!(Slice::new(#name, #count, #rules)), quote!(&#name)),
        Form::SliceMut => (quote!(slice_mut(#name, #count, #rules)), quote!(#name)),
        Form::List => (quote!(List::new(#name, capacity, count)), quote!(&mut #name)),
        Form::Maybe | Form::Spare(_) => (quote!(compile_error!("only a field may have this type")), quote!(#name)),
    };
    let mutable = (parameter.form == Form::List).then(|| quote!(mut));
    (quote!(let #mutable #name = #checked.map_err(|error| error.inside(#label))?;), argument)
}
